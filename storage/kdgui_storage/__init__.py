"""The SQLite file: schema, transactions and format versions."""
