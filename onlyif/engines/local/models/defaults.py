"""The models that `local` uses, and the adapters that `training/` made for them."""

from pathlib import Path

EVIDENCE_MODEL = "google/flan-t5-base"
JUDGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
WRITER = "HuggingFaceTB/SmolLM3-3B"

JUDGE_ADAPTER = Path(__file__).with_name("judge.safetensors")
WRITER_ADAPTER = Path(__file__).with_name("writer.safetensors")
