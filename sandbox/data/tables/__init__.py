"""Tables as people save them: from bytes to rows, to typed columns, to a dataset."""

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".data", *WORKBOOK_SUFFIXES)
