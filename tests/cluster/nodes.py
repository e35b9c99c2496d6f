"""Runs a Ray cluster of two nodes on loopback, and prints its address. It stops with its input."""

import sys

from ray.cluster_utils import Cluster

NODE = {
    "node_ip_address": "127.0.0.1",
    "num_cpus": 1,
    "num_gpus": 0,
    "memory": 3 * 10**9,
    "object_store_memory": 150 * 10**6,
    "include_dashboard": False,
    "include_log_monitor": False,
    "no_monitor": True,
}
cluster = Cluster()
try:
    cluster.add_node(**NODE)
    cluster.add_node(**NODE)
    print(cluster.address, flush=True)
    sys.stdin.read()
finally:
    cluster.shutdown()
