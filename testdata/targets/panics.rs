//! Five planted panics. The first byte names the bug, and the second varies it.
//! It is a program that reads stdin or, with `--cfg harness`, a library for libFuzzer.

struct Table(Vec<u8>);

impl Table {
    fn cell(&self, index: u8) -> u8 {
        self.0[index as usize]
    }
}

fn number(digit: u8) -> u32 {
    format!("x{}", digit).parse::<u32>().unwrap()
}

fn share(total: u8, parts: u8) -> u8 {
    if total % 2 == 0 {
        return total / (parts - parts);
    }
    total % (parts - parts)
}

fn reject<T: std::fmt::Debug>(record: T) -> u32 {
    panic!("bad record {:?}", record)
}

fn run(data: &[u8]) -> u32 {
    match *data {
        [b'a', n, ..] => Table(vec![1, 2, 3]).cell(n).into(),
        [b'b', n, ..] => [n, n].iter().map(|&digit| number(digit)).sum(),
        [b'c', n, ..] => share(n & !1, n).into(),
        [b'd', n, ..] => share(n | 1, n).into(),
        [b'e', n, ..] if n % 2 == 0 => reject(n),
        [b'e', n, ..] => reject(n as char),
        _ => 0,
    }
}

#[cfg(not(harness))]
fn main() {
    let mut data = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut data).unwrap();
    println!("{}", run(&data));
}

/// # Safety
/// `data` points to `size` bytes.
#[cfg(harness)]
#[no_mangle]
pub unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    (run(std::slice::from_raw_parts(data, size)) == 7).into()
}
