//! Tests numbers for primality, for the constraint `prime(x)`.

/// Miller-Rabin with these bases is exact below 2^64.
const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// Every number from 2^64 up is reported as not prime.
pub fn is_prime(number: i128) -> bool {
    let Ok(number @ 2..) = u64::try_from(number).map(u128::from) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return factor == number;
    }
    // `number - 1 == odd * 2^twos`
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        // Computes `base^odd % number` by square-and-multiply, from the highest bit down.
        let factors = (0..=odd.ilog2()).rev().map(|bit| if odd >> bit & 1 == 1 { base } else { 1 });
        let power = factors.fold(1, |power, factor| power * power % number * factor % number);
        let mut squares = std::iter::successors(Some(power), |power| Some(power * power % number)).take(twos as usize);
        power == 1 || squares.any(|square| square == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trial_division() {
        for number in -2..5000 {
            assert_eq!(is_prime(number), number > 1 && (2..number).all(|factor| number % factor != 0), "{number}");
        }
        assert!(is_prime((1 << 61) - 1) && !is_prime(3_215_031_751));
    }
}
