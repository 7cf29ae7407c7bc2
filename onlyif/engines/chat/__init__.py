"""The engine for any LangChain chat model."""
