"""Draw ../icons/softmode.png: a soft mode, alternating about its axis."""

from pathlib import Path

from PIL import Image, ImageDraw

image = Image.new("RGBA", (2048, 2048))
draw = ImageDraw.Draw(image)
draw.rounded_rectangle((100, 100, 1948, 1948), 400, "#0072b2")
draw.line((300, 1024, 1748, 1024), "#56b4e9", 40)
points = [(424 + 300 * i, 1024 - height) for i, height in enumerate((200, -430, 560, -430, 200))]
draw.line(points, "white", 70, "curve")
for (x, y), colour in zip(points, ("white", "white", "#e69f00", "white", "white"), strict=True):
    draw.circle((x, y), 115, colour)
image.resize((512, 512), Image.Resampling.LANCZOS).save(
    Path(__file__).parents[1] / "icons/softmode.png", optimize=True
)
