#!/bin/bash
#SBATCH --job-name=showerbench-night --output=night-%j.log
#SBATCH --nodes=1 --exclusive --time=2:00:00
# For a cluster with no cron: each night's job submits the next. Start it once in the checkout, with
# the options of `showerbench nightly`, and stop it with scancel.
#   SBATCH_ACCOUNT=... SBATCH_GRES=gpu:4 sbatch scripts/examples/nightly.sbatch --system my-cluster
# The next job is submitted first, so that a night that is cut short does not end the chain.
sbatch --begin=02:00 --dependency=singleton scripts/examples/nightly.sbatch "$@"
# Where compute nodes cannot reach the repository, leave this out and pull from a login node.
git pull --ff-only || echo "The checkout was not updated" >&2
exec build/bin/showerbench nightly --resume "$@"
