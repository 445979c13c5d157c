"""Units of measure, by what they measure and their size."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel.units import UnknownUnitError, format_unit

from quoth.checking.spelling import any_of


class Unit(NamedTuple):
    measure: str
    size: Decimal


# A spelling with a capital or of one letter is matched exactly. Others may take an ending.
# Other languages get their names for these from CLDR.
_TABLE = """
time 1e-9 ns nanosecond 纳秒
time 1e-6 μs microsecond 微秒
time 1e-3 ms msec millisecond 毫秒
time 1 s sec second 秒 秒钟
time 60 min minute 分钟 分鐘
time 3600 h hr hour 小时 小時
time 86400 day 天 日
time 604800 wk week 周 週 星期
time 2629800 month 个月 個月 ヶ月 か月
time 31557600 yr year 年 岁 周年 周岁
time 315576000 decade
time 3155760000 century centuries 世纪
data 0.125 bit 比特
data 1 byte 字节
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
length 1e-2 cm centimeter centimetre 厘米
length 1 m meter metre 米
length 1e3 km kilometer kilometre 公里 千米
length 0.0254 inch inches 英寸
length 0.3048 ft foot feet 英尺
length 0.9144 yd yard
length 1609.344 mi mile 英里
area 1 m2 sqm square_meter square_metre 平方米
area 1e6 km2 square_kilometer square_kilometre 平方公里 平方千米
area 1e4 ha hectare 公顷
area 4046.86 acre 英亩
area 666.67 亩
area 0.0929 square_foot square_feet 平方英尺
area 2589988 square_mile 平方英里
volume 1e-6 μl μL microliter microlitre 微升
volume 0.1 dl dL deciliter decilitre
volume 1e-3 ml mL milliliter millilitre 毫升
volume 1 l L liter litre 升
volume 1e3 m3 cubic_meter cubic_metre 立方米
volume 3.785 gallon 加仑
mass 1e-9 ng nanogram 纳克
mass 1e-6 μg ug mcg microgram 微克
mass 1e-3 mg milligram 毫克
mass 1 g gram gramme 克
mass 1e3 kg kilo kilogram 公斤 千克
mass 1e6 ton metric_ton tonne 吨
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
substance 1e-3 mmol millimole
substance 1e-6 μmol micromole
activity 1 IU international_unit
pressure 1e3 kPa kilopascal
pressure 1e6 MPa megapascal
pressure 1e9 GPa gigapascal
pressure 133.322 mmHg
celsius 1 °C celsius degrees_celsius 摄氏度
fahrenheit 1 °F fahrenheit degrees_fahrenheit 华氏度
share 1 % percent per_cent pct
share 0.1 ‰
points 1 pp percentage_point prozentpunkt 百分点
points 0.01 bp basis_point basispunkt 基点
dollar 1 $ USD dollar dólares 美元
dollar 0.01 cent 美分
euro 1 € EUR euro 欧元
sterling 1 £ GBP pounds_sterling 英镑
yuan 1 CNY RMB yuan 元 人民币
yen 1 ¥ JPY yen 日元 円
rupee 1 ₹ INR rupee 卢比
won 1 ₩ KRW 韩元
franc 1 CHF franc franken
sterling 0.01 pence
"""
_UNITS = {
    spelling.replace("_", " "): Unit(measure, Decimal(size))
    for measure, size, *spellings in map(str.split, _TABLE.strip().splitlines())
    for spelling in spellings
}
PERCENT = _UNITS["%"]
CLOCK = Unit("time of day", Decimal(1))


@cache
def _names(language: str) -> dict[str, Unit]:
    found: dict[str, Unit] = {}
    for name, unit in _UNITS.items() if language not in ("en", "zh") else ():
        with suppress(UnknownUnitError):
            for count in (1, 2, 5) if len(name) > 2 and name.islower() else ():
                written = format_unit(count, name.replace(" ", "-"), "long", locale=language)
                if written.startswith(str(count)) and name != "cent":
                    found.setdefault(" ".join(written[1:].lower().split()), unit)
    return found | _UNITS


@cache
def unit_pattern(language: str) -> str:
    names = _names(language)
    exact = [name for name in names if len(name) == 1 or name != name.lower()]
    free = any_of(*(name for name in names if name not in exact)).replace(r"\ ", "[ -]")
    ending = "(?:s|e?n|e)?" if language == "de" else "s?"
    # A unit may touch its number or a Chinese word, but no other letter.
    end = r"(?:(?<![^\W\d_\u3040-\ud7af])|(?![^\W\d_\u3040-\ud7af]))"
    return rf"(?:(?i:(?:{free}){ending})|{any_of(*exact)}){end}"


def unit_of(spelling: str, language: str = "en") -> Unit | None:
    names, lower = _names(language), spelling.lower().replace("-", " ")
    stems = (lower.removesuffix(ending) for ending in ("", "s", "n", "e", "en") if len(lower) > 1)
    return names.get(spelling) or next(filter(None, map(names.get, stems)), None)


def units_named(text: str, language: str) -> dict[Unit, str]:
    """Return the units that `text` mentions, with or without a number, and their spellings."""
    named = rf"(?:(?<![a-zA-Z'])|(?=[^a-zA-Z]))(?![a-zA-Z]\b){unit_pattern(language)}"
    return {unit: name for name in re.findall(named, text) if (unit := unit_of(name, language))}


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
