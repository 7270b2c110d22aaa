"""The colours that Tk knows by name."""

import re

# After a comma comes the brightest of the four shades that a name has, as in "red1" to "red4".
_NAMES = """
aliceblue=f0f8ff antiquewhite=faebd7,ffefdb aqua=00ffff aquamarine=7fffd4,7fffd4 azure=f0ffff,f0ffff
beige=f5f5dc bisque=ffe4c4,ffe4c4 black=000000 blanchedalmond=ffebcd blue=0000ff,0000ff
blueviolet=8a2be2 brown=a52a2a,ff4040 burlywood=deb887,ffd39b cadetblue=5f9ea0,98f5ff
chartreuse=7fff00,7fff00 chocolate=d2691e,ff7f24 coral=ff7f50,ff7256 cornflowerblue=6495ed
cornsilk=fff8dc,fff8dc crimson=dc143c cyan=00ffff,00ffff darkblue=00008b darkcyan=008b8b
darkgoldenrod=b8860b,ffb90f darkgray=a9a9a9 darkgreen=006400 darkkhaki=bdb76b darkmagenta=8b008b
darkolivegreen=556b2f,caff70 darkorange=ff8c00,ff7f00 darkorchid=9932cc,bf3eff darkred=8b0000
darksalmon=e9967a darkseagreen=8fbc8f,c1ffc1 darkslateblue=483d8b darkslategray=2f4f4f,97ffff
darkturquoise=00ced1 darkviolet=9400d3 deeppink=ff1493,ff1493 deepskyblue=00bfff,00bfff
dimgray=696969 dodgerblue=1e90ff,1e90ff firebrick=b22222,ff3030 floralwhite=fffaf0
forestgreen=228b22 fuchsia=ff00ff gainsboro=dcdcdc ghostwhite=f8f8ff gold=ffd700,ffd700
goldenrod=daa520,ffc125 gray=808080 green=008000,00ff00 greenyellow=adff2f honeydew=f0fff0,f0fff0
hotpink=ff69b4,ff6eb4 indianred=cd5c5c,ff6a6a indigo=4b0082 ivory=fffff0,fffff0 khaki=f0e68c,fff68f
lavender=e6e6fa lavenderblush=fff0f5,fff0f5 lawngreen=7cfc00 lemonchiffon=fffacd,fffacd
lightblue=add8e6,bfefff lightcoral=f08080 lightcyan=e0ffff,e0ffff lightgoldenrod=eedd82,ffec8b
lightgoldenrodyellow=fafad2 lightgray=d3d3d3 lightgreen=90ee90 lightpink=ffb6c1,ffaeb9
lightsalmon=ffa07a,ffa07a lightseagreen=20b2aa lightskyblue=87cefa,b0e2ff lightslateblue=8470ff
lightslategray=778899 lightsteelblue=b0c4de,cae1ff lightyellow=ffffe0,ffffe0 lime=00ff00
limegreen=32cd32 linen=faf0e6 magenta=ff00ff,ff00ff maroon=800000,ff34b3 mediumaquamarine=66cdaa
mediumblue=0000cd mediumorchid=ba55d3,e066ff mediumpurple=9370db,ab82ff mediumseagreen=3cb371
mediumslateblue=7b68ee mediumspringgreen=00fa9a mediumturquoise=48d1cc mediumvioletred=c71585
midnightblue=191970 mintcream=f5fffa mistyrose=ffe4e1,ffe4e1 moccasin=ffe4b5
navajowhite=ffdead,ffdead navy=000080 navyblue=000080 oldlace=fdf5e6 olive=808000
olivedrab=6b8e23,c0ff3e orange=ffa500,ffa500 orangered=ff4500,ff4500 orchid=da70d6,ff83fa
palegoldenrod=eee8aa palegreen=98fb98,9aff9a paleturquoise=afeeee,bbffff palevioletred=db7093,ff82ab
papayawhip=ffefd5 peachpuff=ffdab9,ffdab9 peru=cd853f pink=ffc0cb,ffb5c5 plum=dda0dd,ffbbff
powderblue=b0e0e6 purple=800080,9b30ff rebeccapurple=663399 red=ff0000,ff0000
rosybrown=bc8f8f,ffc1c1 royalblue=4169e1,4876ff saddlebrown=8b4513 salmon=fa8072,ff8c69
sandybrown=f4a460 seagreen=2e8b57,54ff9f seashell=fff5ee,fff5ee sienna=a0522d,ff8247 silver=c0c0c0
skyblue=87ceeb,87ceff slateblue=6a5acd,836fff slategray=708090,c6e2ff snow=fffafa,fffafa
springgreen=00ff7f,00ff7f steelblue=4682b4,63b8ff tan=d2b48c,ffa54f teal=008080
thistle=d8bfd8,ffe1ff tomato=ff6347,ff6347 turquoise=40e0d0,00f5ff violet=ee82ee
violetred=d02090,ff3e96 wheat=f5deb3,ffe7ba white=ffffff whitesmoke=f5f5f5 yellow=ffff00,ffff00
yellowgreen=9acd32
"""
_VALUES = {name: value.split(",") for name, value in re.findall(r"(\w+)=(\S+)", _NAMES)}
_SHADES = {"1": 1, "2": 0.932, "3": 0.804, "4": 0.548}


def as_hex(colour: str) -> str:
    """Returns a colour as `#rrggbb`, or nothing if Tk has no such colour."""
    name = colour.lower().replace(" ", "").replace("grey", "gray")
    if re.fullmatch(r"#([0-9a-f]{3}){1,4}", name):
        size = len(name) // 3
        return "#" + "".join((name[at : at + size] * 2)[:2] for at in range(1, len(name), size))
    if name in _VALUES:
        return f"#{_VALUES[name][0]}"
    if re.fullmatch(r"gray(100|[1-9]?[0-9])", name):
        return "#" + f"{round(int(name[4:]) * 2.55):02x}" * 3
    if name[-1:] in _SHADES and (brightest := _VALUES.get(name[:-1], [])[1:]):
        parts = (round(one * _SHADES[name[-1]]) for one in bytes.fromhex(brightest[0]))
        return f"#{bytes(parts).hex()}"
    return ""
