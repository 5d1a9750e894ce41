import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Something to profile: {@code ./footfall profile -- java examples/Primes.java}. */
public class Primes {
  public static void main(String[] args) {
    int limit = 5_000_000;
    System.out.println(byDivision(limit).size() + " primes by trial division");
    System.out.println(bySieve(limit).cardinality() + " primes by the sieve");
  }

  static List<Integer> byDivision(int limit) {
    List<Integer> primes = new ArrayList<>();
    for (int candidate = 2; candidate < limit; candidate++) {
      if (isPrime(candidate)) {
        primes.add(candidate);
      }
    }
    return primes;
  }

  static boolean isPrime(int candidate) {
    for (int divisor = 2; divisor * divisor <= candidate; divisor++) {
      if (divides(divisor, candidate)) {
        return false;
      }
    }
    return true;
  }

  static boolean divides(int divisor, int number) {
    return number % divisor == 0;
  }

  static BitSet bySieve(int limit) {
    BitSet primes = new BitSet(limit);
    primes.set(2, limit);
    for (int prime = 2; prime * prime < limit; prime = primes.nextSetBit(prime + 1)) {
      for (int multiple = prime * prime; multiple < limit; multiple += prime) {
        primes.clear(multiple);
      }
    }
    return primes;
  }
}
