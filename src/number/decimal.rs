//! Stores 64-bit numbers in JSON as strings, since tools such as `jq` round long numbers.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

struct Decimal(u64);

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Part files of version 1 have bare numbers.
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Text(String),
            Number(u64),
        }
        match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.parse().map(Self).map_err(D::Error::custom),
            Stored::Number(number) => Ok(Self(number)),
        }
    }
}

pub mod list {
    use super::{Decimal, Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(numbers: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(numbers.iter().copied().map(Decimal))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u64>, D::Error> {
        Ok(Vec::<Decimal>::deserialize(deserializer)?.into_iter().map(|it| it.0).collect())
    }
}

pub mod optional {
    use super::{Decimal, Deserialize, Deserializer, Error, Serialize, Serializer};
    use std::num::NonZeroU64;

    pub fn serialize<S: Serializer>(number: &Option<NonZeroU64>, serializer: S) -> Result<S::Ok, S::Error> {
        number.map(|it| Decimal(it.get())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NonZeroU64>, D::Error> {
        let number = Option::<Decimal>::deserialize(deserializer)?;
        number.map(|it| NonZeroU64::try_from(it.0).map_err(D::Error::custom)).transpose()
    }
}
