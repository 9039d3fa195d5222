"""What the models of tables and lists share."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt

type Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

# As plain integers, since Qt asks for many roles of every cell, and comparing with an enum is slow.
DISPLAY = Qt.ItemDataRole.DisplayRole.value
TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
ICON = Qt.ItemDataRole.DecorationRole.value
FONT = Qt.ItemDataRole.FontRole.value
ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
GROUND = Qt.ItemDataRole.BackgroundRole.value
INK = Qt.ItemDataRole.ForegroundRole.value
CHECK = Qt.ItemDataRole.CheckStateRole.value
SIZE = Qt.ItemDataRole.SizeHintRole.value
