package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import java.util.OptionalLong;

/** A DWARF expression of the kind that call-frame information may hold, on 64-bit words. */
public record Expression(Bytes code) {
  /** The frame that an expression reads. What is not known is {@link #UNKNOWN}. */
  public interface Machine {
    /** No address that a process can use, and no likely number. */
    long UNKNOWN = 0x8badf00d_deadbeefL;

    long register(int number);

    long load(long address);
  }

  /** {@link Machine#UNKNOWN} if it is damaged, does not end, or reads what is not known. */
  public long evaluate(Machine machine, OptionalLong pushedFirst) {
    try {
      return new Evaluation(code, machine).run(pushedFirst);
    } catch (MalformedException e) {
      // The unwinder counts and reports the stacks that end here.
      return Machine.UNKNOWN;
    }
  }
}
