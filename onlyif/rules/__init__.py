"""The rule language, the book, and the evaluator. No model runs here, and no English is read."""
