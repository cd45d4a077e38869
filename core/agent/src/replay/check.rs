//! The checks of a script. Code does the arithmetic, and a value that was not read is never zero.

use std::collections::BTreeMap;

use serde_json::Value;
use tapsight_pack::words::{Words, narrow};

/// Longer signs first, so that `<=` is not taken for `<`.
const SIGNS: [&str; 7] = ["==", "!=", "<=", ">=", "<", ">", "="];
/// The digits of a sum's largest term that count. Beyond them, 100.1 - 100 is not 0.1.
const DIGITS: f64 = 15.0;
const FORM: &str = "write it as in `coins rose by 500`, `price * count == total` or `name == \"Ann\"`";

/// Every reading of each name, in order.
pub type Readings = BTreeMap<String, Vec<Value>>;

#[derive(Debug, Clone, PartialEq)]
enum Factor {
    Fixed(Value),
    /// The latest reading of a name is 1 back, and the one before it 2.
    Read(String, usize),
}

/// Products, each with its sign.
type Sum = Vec<(f64, Vec<Factor>)>;

#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    sides: [Sum; 2],
    sign: &'static str,
}

impl Comparison {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text: String = text.chars().map(|c| if matches!(c, '“' | '”') { '"' } else { narrow(c) }).collect();
        let bare = outside_quotes(&text);
        for (words, way) in [(" rose by ", 1.0), (" fell by ", -1.0)] {
            if let Some(at) = bare.to_ascii_lowercase().find(words) {
                let Factor::Read(name, _) = factor(&text[..at])? else { return Err(FORM.into()) };
                let change = vec![(way, vec![Factor::Read(name.clone(), 1)]), (-way, vec![Factor::Read(name, 2)])];
                return Ok(Self { sides: [change, sum(&text[at + words.len()..])?], sign: "==" });
            }
        }
        let (sign, at) = SIGNS.into_iter().find_map(|sign| Some((sign, bare.find(sign)?))).ok_or(FORM)?;
        Ok(Self { sides: [sum(&text[..at])?, sum(&text[at + sign.len()..])?], sign })
    }

    /// Refuses a name that has not been read as often as it needs to be.
    pub fn needs(&self, is_read: impl Fn(&str, usize) -> bool) -> Result<(), String> {
        let missing = |factor: &Factor| match factor {
            Factor::Read(name, _) if !is_read(name, 1) => Some(format!("no step up to here reads `{name}`")),
            Factor::Read(name, back) if !is_read(name, *back) => {
                Some(format!("`{name}` must be read twice: before it changes, and after"))
            }
            _ => None,
        };
        self.sides.iter().flatten().flat_map(|(_, factors)| factors).find_map(missing).map_or(Ok(()), Err)
    }

    /// Whether it holds, and what it came to. An error says which value stands in the way.
    pub fn judge(&self, readings: &Readings) -> Result<(bool, String), String> {
        let (left, right) = (total(&self.sides[0], readings)?, total(&self.sides[1], readings)?);
        let order = match (&left, &right, left.as_f64().zip(right.as_f64())) {
            (.., Some((a, b))) => a.partial_cmp(&b),
            (Value::String(a), Value::String(b), _) if !self.sign.contains(['<', '>']) => {
                is_same_text(a, b).then_some(std::cmp::Ordering::Equal)
            }
            _ => return Err(format!("{left} and {right} cannot be compared by {}", self.sign)),
        };
        let holds = match self.sign {
            "!=" => order.is_none_or(|order| order.is_ne()),
            "<" => order.is_some_and(|order| order.is_lt()),
            "<=" => order.is_some_and(|order| order.is_le()),
            ">" => order.is_some_and(|order| order.is_gt()),
            ">=" => order.is_some_and(|order| order.is_ge()),
            _ => order.is_some_and(|order| order.is_eq()),
        };
        Ok((holds, format!("{left} against {right}")))
    }
}

/// A number as JSON, with no fraction where it is whole.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < i64::MAX as f64 { (value as i64).into() } else { value.into() }
}

/// `text` with each byte in quotes blanked, so that places in it hold for `text`.
fn outside_quotes(text: &str) -> String {
    let blank = |(index, part): (usize, &str)| if index % 2 == 0 { part.into() } else { "_".repeat(part.len()) };
    text.split('"').enumerate().map(blank).collect::<Vec<String>>().join("\"")
}

/// The parts of `text` between any of `marks` outside quotes, each with the mark before it.
fn split<'a>(text: &'a str, marks: &[char]) -> Vec<(bool, &'a str)> {
    let (mut parts, mut start, mut is_minus) = (Vec::new(), 0, false);
    for (at, mark) in outside_quotes(text).match_indices(marks) {
        parts.push((is_minus, &text[start..at]));
        (start, is_minus) = (at + mark.len(), mark == "-");
    }
    parts.push((is_minus, &text[start..]));
    parts
}

fn sum(text: &str) -> Result<Sum, String> {
    let mut terms = split(text, &['+', '-']);
    // A sign may come first.
    if terms.len() > 1 && terms[0].1.trim().is_empty() {
        terms.remove(0);
    }
    let product = |(is_minus, term): (bool, &str)| {
        let factors = split(term, &['*']).into_iter().map(|(_, part)| factor(part)).collect::<Result<_, _>>()?;
        Ok((if is_minus { -1.0 } else { 1.0 }, factors))
    };
    terms.into_iter().map(product).collect()
}

fn factor(text: &str) -> Result<Factor, String> {
    let text = text.trim();
    if let Some(quoted) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        return Ok(Factor::Fixed(quoted.into()));
    }
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let is_grouped = text.split('.').next().unwrap_or(text).split(',').skip(1).all(|group| group.len() == 3);
        let value = text.replace(',', "").parse::<f64>().ok().filter(|value| is_grouped && value.is_finite());
        return value.map(|value| Factor::Fixed(number(value))).ok_or_else(|| format!("{text:?} is not a number"));
    }
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_name { Ok(Factor::Read(text.into(), 1)) } else { Err(FORM.into()) }
}

fn total(sum: &Sum, readings: &Readings) -> Result<Value, String> {
    let value = |factor: &Factor| match factor {
        Factor::Fixed(value) => Ok(value.clone()),
        Factor::Read(name, back) => {
            let read = readings.get(name).and_then(|values| values.iter().rev().nth(back - 1));
            read.filter(|value| !value.is_null()).cloned().ok_or_else(|| format!("`{name}` could not be read"))
        }
    };
    if let [(sign, factors)] = &sum[..]
        && let ([only], true) = (&factors[..], *sign > 0.0)
        && !value(only)?.is_number()
    {
        return value(only);
    }
    let figure = |factor: &Factor| value(factor).and_then(|it| it.as_f64().ok_or_else(|| format!("{it} is no number")));
    let product = |(sign, factors): &(f64, Vec<Factor>)| -> Result<f64, String> {
        Ok(sign * factors.iter().map(figure).product::<Result<f64, _>>()?)
    };
    let terms = sum.iter().map(product).collect::<Result<Vec<f64>, _>>()?;
    let largest = terms.iter().fold(0.0_f64, |largest, term| largest.max(term.abs()));
    let decimals = (DIGITS - 1.0 - largest.log10().floor()).clamp(0.0, 2.0 * DIGITS) as usize;
    let rounded = format!("{:.decimals$}", terms.iter().sum::<f64>());
    Ok(number(rounded.parse().expect("it was written as a number")))
}

/// Spaces, case and the letters that OCR confuses make no difference. Digits and signs do: $1.99 is not €19.9.
fn is_same_text(a: &str, b: &str) -> bool {
    let figures = |text: &str| -> String {
        let is_figure = |c: &char| !c.is_alphabetic() && !c.is_whitespace() && !matches!(c, '\'' | '’');
        text.chars().map(narrow).filter(is_figure).collect()
    };
    let words = Words::new(a);
    figures(a) == figures(b) && (words.are(&Words::new(b)) || words.is_empty() && Words::new(b).is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn holds(check: &str, values: Value) -> bool {
        let readings = Readings::from([("x".into(), serde_json::from_value(values).unwrap())]);
        Comparison::parse(check).unwrap().judge(&readings).unwrap().0
    }

    #[test]
    fn decimals_add_up_as_on_paper() {
        assert!(holds("x rose by 0.1", json!([100, 100.1])) && holds("x fell by 0.99", json!([5000, 4999.01])));
        assert!(holds("x + 0.2 - 0.3 == 0", json!([0.1])) && holds("x * 3 == 0.3", json!([0.1])));
        assert!(!holds("x rose by 0.1", json!([100, 100.11])) && holds("x rose by 0", json!([0, 0])));
    }

    #[test]
    fn texts_differ_by_their_digits_and_signs() {
        for other in ["$19.9", "€1.99", "-$1.99", "199"] {
            assert!(!holds("x == \"$1.99\"", json!([other])), "{other}");
        }
        assert!(holds("x == \"$1.99\"", json!(["$ 1.99"])) && holds("x == \"Ann Lee\"", json!(["ANNLEE"])));
        assert!(holds("x == \"?\"", json!(["?"])) && holds("x != \"Ann\"", json!(["Anne"])));
    }
}
