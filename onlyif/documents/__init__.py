"""Files and text as numbered units, and exact quotes from them."""
