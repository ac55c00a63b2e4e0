"""Trains the risk classifier: python -m benchmarks.risk_training"""
