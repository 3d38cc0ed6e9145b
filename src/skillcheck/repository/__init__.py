"""Files and commits, through git and nothing else."""
