"""Units of measure, by what they measure and their size."""

import re
from decimal import Decimal
from typing import NamedTuple

from quoth.checking.spelling import any_of


class Unit(NamedTuple):
    measure: str
    size: Decimal


# A spelling with a capital or of one letter is matched exactly. Others may take an "s".
_TABLE = """
time 1e-9 ns nanosecond 纳秒
time 1e-6 μs microsecond 微秒
time 1e-3 ms msec millisecond millisekunden milliseconde milisegundo 毫秒 ミリ秒
time 1 s sec second sekunde sekunden seconde segundo 秒 秒钟
time 60 min minute minuten minuto 分钟 分鐘
time 3600 h hr hour stunde stunden heure hora 小时 小時 時間
time 86400 day tag tage tagen jour día 天 日
time 604800 week woche wochen semaine semana 周 週 星期
time 2629800 month monat monate monaten mois meses 个月 個月
time 31557600 yr year jahr jahre jahren ans année año 年 岁
time 315576000 decade
time 3155760000 century centuries 世纪
data 0.125 bit 比特
data 1 byte octet 字节
data 125 kbit Kbit kilobit kbps Kbps
data 125e3 Mb Mbit megabit Mbps
data 125e6 Gb Gbit gigabit Gbps
data 1e3 kb kB KB KiB kilobyte kibibyte 千字节
data 1e6 mb MB MiB megabyte mebibyte 兆字节
data 1e9 gb GB GiB gigabyte gibibyte 吉字节
data 1e12 tb TB TiB terabyte tebibyte 太字节
data 1e15 PB PiB petabyte
length 1e-9 nm nanometer nanometre 纳米
length 1e-6 μm micrometer micrometre micron 微米
length 1e-3 mm millimeter millimetre 毫米
length 1e-2 cm centimeter centimetre zentimeter 厘米
length 1 m meter metre metern mètre metro 米
length 1e3 km kilometer kilometre kilometern kilomètre kilómetro 公里 千米
length 0.0254 inch inches 英寸
length 0.3048 ft foot feet 英尺
length 0.9144 yd yard
length 1609.344 mi mile meilen 英里
area 1 m2 sqm square_meter square_metre 平方米
area 1e6 km2 square_kilometer square_kilometre 平方公里 平方千米
area 1e4 ha hectare hektar 公顷
area 4046.86 acre 英亩
area 666.67 亩
area 0.0929 square_foot square_feet 平方英尺
area 2589988 square_mile 平方英里
volume 1e-3 ml mL milliliter millilitre 毫升
volume 1 l L liter litre 升
volume 1e3 m3 cubic_meter cubic_metre 立方米
volume 3.785 gallon 加仑
mass 1e-6 μg mcg microgram 微克
mass 1e-3 mg milligram milligramm 毫克
mass 1 g gram gramm gramme 克
mass 1e3 kg kilo kilogram kilogramm 公斤 千克
mass 1e6 ton metric_ton tonne tonnen 吨
mass 453.592 lb pound 磅
mass 28.35 oz ounce 盎司
speed 1 km/h kph
speed 1.609 mph
speed 3.6 m/s
speed 1.852 knot
power 1e-3 mW milliwatt 毫瓦
power 1 W watt 瓦
power 1e3 kW kilowatt 千瓦
power 1e6 MW megawatt 兆瓦
power 1e9 GW gigawatt 吉瓦
power 1e12 TW terawatt
energy 1e-3 mWh
energy 1 Wh watt_hour
energy 1e3 kWh kilowatt_hour 千瓦时
energy 1e6 MWh megawatt_hour 兆瓦时
energy 1e9 GWh gigawatt_hour 吉瓦时
energy 1e12 TWh terawatt_hour
energy 1.163 kcal calorie 千卡
frequency 1e-3 mHz
frequency 1 Hz hertz 赫兹
frequency 1e3 kHz kilohertz 千赫
frequency 1e6 MHz megahertz 兆赫
frequency 1e9 GHz gigahertz
computing 1e9 gigaflop
computing 1e12 teraflop
computing 1e15 petaflop
computing 1e18 exaflop
voltage 1e-3 mV millivolt 毫伏
voltage 1 V volt 伏
voltage 1e3 kV kilovolt 千伏
celsius 1 °C celsius degrees_celsius grad_celsius 摄氏度
fahrenheit 1 °F fahrenheit degrees_fahrenheit 华氏度
share 1 % percent per_cent pct prozent pour_cent por_ciento
share 0.1 ‰
points 1 percentage_point prozentpunkte 百分点
points 0.01 basis_point 基点
dollar 1 $ USD dollar dólares 美元
dollar 0.01 cent 美分
euro 1 € EUR euro 欧元
sterling 1 £ GBP pounds_sterling 英镑
yuan 1 CNY RMB yuan 元 人民币
yen 1 JPY yen 日元 円
"""
_UNITS = {
    spelling.replace("_", " "): Unit(measure, Decimal(size))
    for measure, size, *spellings in map(str.split, _TABLE.strip().splitlines())
    for spelling in spellings
}
_EXACT = [name for name in _UNITS if len(name) == 1 or name != name.lower()]
_FREE = any_of(*(name for name in _UNITS if name not in _EXACT)).replace(r"\ ", "[ -]")
# A unit may touch its number or a Chinese word, but no Latin letter.
UNIT = rf"(?:(?i:(?:{_FREE})s?)|{any_of(*_EXACT)})(?:(?<![^\W\d_\u3040-\u9fff])|(?![a-zA-Zà-ÿ]))"
_NAMED = re.compile(rf"(?:(?<![a-zA-Z'])|(?=[^a-zA-Z]))(?![a-zA-Z]\b){UNIT}")


def unit_of(spelling: str) -> Unit | None:
    lower = spelling.lower().replace("-", " ")
    return _UNITS.get(spelling) or _UNITS.get(lower) or _UNITS.get(lower.removesuffix("s"))


def units_named(text: str) -> set[Unit]:
    """Return the units that `text` mentions, with or without a number."""
    return {unit for name in _NAMED.findall(text) if (unit := unit_of(name))}


def conversions(value: Decimal, unit: Unit, into: Unit) -> list[Decimal]:
    """Return what `value` may be in another unit. Data is counted in 1000s or in 1024s."""
    if (unit.measure, into.measure) == ("celsius", "fahrenheit"):
        return [value * Decimal("1.8") + 32]
    if (unit.measure, into.measure) == ("fahrenheit", "celsius"):
        return [(value - 32) / Decimal("1.8")]
    if unit.measure != into.measure:
        return []
    converted = value * unit.size / into.size
    if unit.measure != "data":
        return [converted]
    thousands = max(0, unit.size.adjusted()) // 3 - max(0, into.size.adjusted()) // 3
    return [converted, converted * Decimal("1.024") ** thousands]
