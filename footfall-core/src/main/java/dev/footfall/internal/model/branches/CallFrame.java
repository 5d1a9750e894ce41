package dev.footfall.internal.model.branches;

import java.util.List;

/**
 * A position in a function, as one step of a calling context.
 *
 * @param line the line counted from the function's first, or the number of a pseudo-probe
 */
public record CallFrame(String function, int line, int discriminator)
    implements Comparable<CallFrame> {
  private static final int LINE_MASK = 0xffff;

  /** A line as LLVM and GCC count it: from its function's first, in 16 bits. */
  public static int lineOffset(int line, int firstLine) {
    return (line - firstLine) & LINE_MASK;
  }

  /** The last step of a context, which names the function that the counts are of. */
  public static CallFrame leaf(String function) {
    return new CallFrame(function, 0, 0);
  }

  /** A context as LLVM spells it: {@code main:3 @ parse:2.1 @ next}. */
  public static String spell(List<CallFrame> context) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < context.size(); i++) {
      CallFrame frame = context.get(i);
      text.append(frame.function);
      if (i + 1 < context.size()) {
        text.append(':').append(frame.line);
        if (frame.discriminator != 0) {
          text.append('.').append(Integer.toUnsignedString(frame.discriminator));
        }
        text.append(" @ ");
      }
    }
    return text.toString();
  }

  /** Orders contexts frame by frame, so that each comes before those that it calls. */
  public static int compare(List<CallFrame> a, List<CallFrame> b) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      int order = a.get(i).compareTo(b.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.size(), b.size());
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof CallFrame that
        && that.line == line
        && that.discriminator == discriminator
        && that.function.equals(function);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * function.hashCode() + line) + discriminator;
  }

  @Override
  public int compareTo(CallFrame other) {
    int order = function.compareTo(other.function);
    order = order != 0 ? order : Integer.compare(line, other.line);
    return order != 0 ? order : Integer.compareUnsigned(discriminator, other.discriminator);
  }
}
