/// An sRGB colour with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub red: u8,
    /// Green.
    pub green: u8,
    /// Blue.
    pub blue: u8,
    /// 255 is opaque.
    pub alpha: u8,
}

impl Color {
    /// The tint that changes nothing.
    pub const WHITE: Self = Self::from_array([255; 4]);

    /// From red, green, blue and alpha.
    pub const fn from_array([red, green, blue, alpha]: [u8; 4]) -> Self {
        Self { red, green, blue, alpha }
    }

    /// From `#rrggbb`, or `#aarrggbb` as Tiled writes it.
    pub fn from_hex(hex: &str) -> Option<Self> {
        let digits = hex.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self { red, green, blue, alpha: if digits.len() == 6 { 255 } else { alpha } })
    }

    /// As [`Color::from_hex`] reads it, without the alpha if it is opaque.
    pub fn to_hex(self) -> String {
        let Self { red, green, blue, alpha } = self;
        match alpha {
            255 => format!("#{red:02X}{green:02X}{blue:02X}"),
            _ => format!("#{alpha:02X}{red:02X}{green:02X}{blue:02X}"),
        }
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [u8; 4] {
        [self.red, self.green, self.blue, self.alpha]
    }

    /// This colour seen through a tint.
    #[must_use]
    pub fn tinted(self, tint: Self) -> Self {
        let (own, tint) = (self.to_array(), tint.to_array());
        Self::from_array(std::array::from_fn(|channel| {
            ((u16::from(own[channel]) * u16::from(tint[channel]) + 127) / 255) as u8
        }))
    }
}
