"""Proofs about books, by z3. Every person that one finds is replayed through the evaluator."""
