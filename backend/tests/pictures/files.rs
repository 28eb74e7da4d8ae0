//! Picture files of one colour, written by hand so that a huge one takes no time to make.

/// A JPEG in which every pixel has `samples`: one for grey, three for YCbCr, or four for CMYK.
pub struct Jpeg<'a> {
    pub size: (u16, u16),
    pub samples: &'a [u8],
    pub progressive: bool,
    pub profile: Option<Vec<u8>>,
}

impl Jpeg<'_> {
    pub fn plain(size: (u16, u16), samples: &[u8]) -> Jpeg<'_> {
        Jpeg { size, samples, progressive: false, profile: None }
    }

    pub fn file(&self) -> Vec<u8> {
        let mut file = vec![0xFF, 0xD8];
        let mut segment = |marker: u8, parts: &[&[u8]]| {
            let body = parts.concat();
            file.extend(
                [&[0xFF, marker], &(body.len() as u16 + 2).to_be_bytes(), &body[..]].concat(),
            );
        };
        let ((width, height), count) = (self.size, self.samples.len() as u8);
        if let Some(profile) = &self.profile {
            segment(0xE2, &[b"ICC_PROFILE\0\x01\x01", profile]);
        }
        segment(0xDB, &[&[0], &[8; 64]]);
        let planes: Vec<_> = (1..=count).flat_map(|id| [id, 0x11, 0]).collect();
        let frame = if self.progressive { 0xC2 } else { 0xC0 };
        segment(frame, &[&[8], &height.to_be_bytes(), &width.to_be_bytes(), &[count], &planes]);
        // A block like the one before it is "0", and a step of n bits is 1 and then n - 1 in four bits.
        segment(0xC4, &[&[0x00, 1, 0, 0, 0, 8], &[0; 11], &[0, 1, 2, 3, 4, 5, 6, 7, 8]]);
        segment(0xC4, &[&[0x10, 1], &[0; 15], &[0]]);
        let planes: Vec<_> = (1..=count).flat_map(|id| [id, 0]).collect();
        segment(0xDA, &[&[count], &planes, &[0, if self.progressive { 0 } else { 63 }, 0]]);

        let end_of_block = if self.progressive { "" } else { "0" };
        let first_blocks = self.samples.iter().map(|sample| {
            let step = i32::from(*sample) - 128;
            let bits = (32 - step.abs().leading_zeros()) as usize;
            match step {
                0 => format!("0{end_of_block}"),
                _ => format!(
                    "1{:04b}{:0bits$b}{end_of_block}",
                    bits - 1,
                    step + (step < 0) as i32 * ((1 << bits) - 1)
                ),
            }
        });
        let bits = format!("{:0<64}", first_blocks.collect::<String>());
        for byte in (0..64).step_by(8).map(|at| u8::from_str_radix(&bits[at..at + 8], 2).unwrap()) {
            file.extend(if byte == 0xFF { vec![byte, 0] } else { vec![byte] });
        }
        let blocks =
            usize::from(width.div_ceil(8)) * usize::from(height.div_ceil(8)) * usize::from(count);
        file.resize(file.len() + (blocks * (1 + end_of_block.len())).div_ceil(8), 0);
        file.extend([0xFF, 0xD9]);
        file
    }
}

/// A black lossless WebP of about 30 bytes, whatever its size.
pub fn webp(width: u32, height: u32) -> Vec<u8> {
    let header = (width - 1) | (height - 1) << 14;
    // No transform, cache or groups; then five codes that each have one symbol, which takes no bits.
    let pixels = [0x88, 0x88, 0x08];
    let chunk = [&b"WEBPVP8L\x08\0\0\0\x2F"[..], &header.to_le_bytes(), &pixels].concat();
    [&b"RIFF"[..], &(chunk.len() as u32).to_le_bytes(), &chunk].concat()
}

/// A PNG that claims this size, and has no pixels.
pub fn empty_png(width: u32, height: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, width, height).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    file
}

/// The profile of a press on which full cyan and full yellow print L 60, a -60, b 30, which is
/// (0, 167, 89) in sRGB. Every other mix of full inks prints a mid grey.
pub fn press_profile() -> Vec<u8> {
    let ramp: Vec<u8> = (0..=255).collect();
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|one: u32| (one << 16).to_be_bytes()).concat();
    let corners: Vec<_> =
        (0..16).flat_map(|cmyk| if cmyk == 0b1010 { [153, 68, 158] } else { [128; 3] }).collect();
    let table =
        [&b"mft1\0\0\0\0\x04\x03\x02\0"[..], &identity, &ramp.repeat(4), &corners, &ramp.repeat(3)]
            .concat();
    let mut profile = vec![0; 128];
    profile[8..24].copy_from_slice(b"\x02\x10\0\0prtrCMYKLab ");
    profile[36..40].copy_from_slice(b"acsp");
    profile[68..80].copy_from_slice(&[0xF6D6u32, 0x1_0000, 0xD32D].map(u32::to_be_bytes).concat());
    let tags = [1, u32::from_be_bytes(*b"A2B0"), 144, table.len() as u32];
    profile.extend([tags.map(u32::to_be_bytes).concat(), table].concat());
    let length = profile.len() as u32;
    profile[..4].copy_from_slice(&length.to_be_bytes());
    profile
}
