"""Wiring: nodes, edges and routers."""
