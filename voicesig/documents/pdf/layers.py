"""Locks layers as they show on screen, so that no click, zoom or printer reveals another."""

from collections.abc import Iterator

from pikepdf import Array, Dictionary, Name, Pdf

from voicesig.documents.pdf.objects import dictionaries, dictionary, remove


def lock_layers(pdf: Pdf) -> Iterator[str]:
    properties = dictionary(pdf.Root.get("/OCProperties"))
    if not (layers := dictionaries(properties.get("/OCGs"))):
        remove(pdf.Root, "/OCProperties")
        return
    default = dictionary(properties.get("/D"))
    on, off = ({each.objgen for each in dictionaries(default.get(key))} for key in ("/ON", "/OFF"))
    hidden = []
    for layer in layers:
        on_screen = dictionary(dictionary(layer.get("/Usage")).get("/View")).get("/ViewState")
        off_by_default = default.get("/BaseState") == Name.OFF and layer.objgen not in on
        if on_screen == Name.OFF or (on_screen is None and (layer.objgen in off or off_by_default)):
            hidden.append(layer)
        remove(layer, "/Usage", "/Intent")
    locked = Dictionary(Name="Locked", OFF=Array(hidden), Locked=Array(layers), Order=Array())
    pdf.Root.OCProperties = Dictionary(OCGs=Array(layers), D=locked)
    yield "Layers were locked as they show on screen." + (
        " Hidden ones stay hidden, but are still in the file." if hidden else ""
    )
