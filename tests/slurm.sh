#!/bin/bash
# Runs contrib/slurm/coverc-count on a one-node Slurm, with one shard killed and requeued.
# Usage, as root: tests/slurm.sh PATH-TO-COVERC
set -euo pipefail
# The daemons listen on the address of the host's name, which this makes 127.0.0.1.
if [[ $(hostname) != localhost ]]; then
    exec unshare --uts sh -c 'hostname localhost && exec "$@"' sh "$0" "$@"
fi
COVERC=$(realpath "$1")
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
chmod 755 "$work"
export COVERC SLURM_CONF=$work/slurm.conf
daemons=()
finish() {
    [[ $1 == 0 ]] || tail -n 20 "$work"/*.log "$work"/out/*.log || true
    timeout 10 scancel --user root 2> /dev/null || true
    kill "${daemons[@]}" 2> /dev/null || true
    wait
    rm -rf "$work"
}
trap 'finish $?' EXIT
await() {
    for _ in {1..1500}; do
        if "$@" > /dev/null 2>&1; then return; fi
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    exit 1
}

cat > "$SLURM_CONF" << END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
END
mkdir "$work/state" "$work/spool"
(umask 077 && head -c 128 /dev/urandom > "$work/munge.key")
munged --foreground --force --socket "$work/munge.socket" --key-file "$work/munge.key" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" > "$work/munged.log" 2>&1 &
daemons+=($!)
await test -S "$work/munge.socket"
for daemon in slurmctld slurmd; do
    "$daemon" -D > "$work/$daemon.log" 2>&1 &
    daemons+=($!)
done
await sh -c 'sinfo --noheader --format %t | grep -x idle'

"$root/contrib/slurm/coverc-count" 4 "$work/out" "$root/specs/queens.cover" -D n=17
await grep -E '"counted":"[1-9]' "$work/out/shard-1.checkpoint"
job=$(squeue --noheader --array --name coverc --format '%K %A' | awk '$1 == 1 { print $2 }')
for pid in $(scontrol listpids "$job" | awk 'NR > 1 { print $1 }'); do
    if grep -qxz -e --checkpoint "/proc/$pid/cmdline"; then kill -9 "$pid"; fi
done
await sh -c "scontrol show job $job | grep Restarts=1"
await test -s "$work/out/count"
[[ $(cat "$work/out/count") == 95815104 ]]

"$root/contrib/slurm/coverc-count" -c 2 2 "$work/wide" "$root/specs/queens.cover" --stats
await test -s "$work/wide/count"
[[ $(cat "$work/wide/count") == 92 ]]
grep -qE '^threads +2$' "$work/wide/shard-1.log"
echo "Slurm: the exact count, with one shard killed and requeued, and with two CPUs a shard"
