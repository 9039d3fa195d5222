"""Set a Qt object's properties where it is made. PySide's type stubs allow only some as keywords."""

from PySide6.QtCore import QObject


def configured[Item: QObject](item: Item, **properties: object) -> Item:
    for name, value in properties.items():
        getattr(item, f"set{name[0].upper()}{name[1:]}")(value)
    return item
