//! A contest solution for `stress` to try. Its argument names a common fault to have, if any.

use std::io::Read;

type Grid = [[bool; 64]; 64];

fn covers(free: &mut Grid, height: usize, width: usize, shapes: &[[(usize, isize); 2]]) -> u64 {
    let Some((y, x)) = (0..height * width).map(|cell| (cell / width, cell % width)).find(|&(y, x)| free[y][x]) else {
        return 1;
    };
    let mut total = 0;
    for shape in shapes {
        let [a, b] = shape.map(|(down, right)| (y + down, x.wrapping_add_signed(right)));
        if [a, b].iter().all(|&(y, x)| y < height && x < width && free[y][x]) {
            [(y, x), a, b].iter().for_each(|&(y, x)| free[y][x] = false);
            total += covers(free, height, width, shapes);
            [(y, x), a, b].iter().for_each(|&(y, x)| free[y][x] = true);
        }
    }
    total
}

fn main() {
    let (fault, mut text) = (std::env::args().nth(1).unwrap_or_default(), String::new());
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut words = text.split_whitespace();
    let mut shapes = vec![[(1, 0), (1, -1)], [(0, 1), (1, 0)], [(0, 1), (1, 1)], [(1, 0), (1, 1)]];
    match &*fault {
        "missing-orientation" => shapes.truncate(3),
        "wrong-offset" => shapes[0][1] = (0, -1),
        _ => {}
    }
    let (mut free, mut area, mut by_size) = ([[false; 64]; 64], 0, std::collections::HashMap::new());
    for case in 0..words.next().unwrap().parse().unwrap() {
        let [height, width]: [usize; 2] = [(); 2].map(|()| words.next().unwrap().parse().unwrap());
        area *= usize::from(fault == "stale-state");
        for y in 0..height {
            for (x, cell) in words.next().unwrap().chars().enumerate() {
                free[if fault == "case-index" { case } else { y }][x] = cell == '.';
                area += usize::from(cell == '.');
            }
        }
        let (height, width) = if fault == "swapped-sizes" { (width, height) } else { (height, width) };
        let count = if area % 3 == 0 { covers(&mut free, height, width, &shapes) } else { 0 };
        let earlier = *by_size.entry((height, width)).or_insert(count);
        match &*fault {
            "modulo-256" => println!("{}", count % 256),
            "same-size" => println!("{earlier}"),
            _ => println!("{}", if area == 0 && fault == "empty-is-0" { 0 } else { count }),
        }
    }
}
