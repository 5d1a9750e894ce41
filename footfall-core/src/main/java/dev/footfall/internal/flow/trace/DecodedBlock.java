package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.TextPokes;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import java.util.Arrays;

/**
 * Instructions that lie one after another, and that all start in one mapping. Only the last can
 * branch, or reach into the next mapping. Immutable, and compared by identity.
 */
public final class DecodedBlock {
  /** Why a block ends where it does, if its last instruction's {@link Flow} does not say. */
  enum Ending {
    ORDINARY,
    SWITCHES_PAGING,
    ENTERS_GUEST
  }

  /**
   * Where a block's bytes came from.
   *
   * @param from with {@code until}, the times for which the image is sure to hold these bytes
   * @param isLast whether the address after the block is no longer in {@code mapping}
   * @param splitBytes the last instruction if it lies in several mappings; otherwise empty
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and never written
  record Source(
      Mapping mapping, long from, long until, boolean isLast, byte[] splitBytes, TextPokes pokes) {
    static final byte[] NOT_SPLIT = {};
  }

  private final long address;
  private final long end;
  private final Isa isa;
  private final byte[] sizes;
  private final Flow flow;
  private final long target;
  private final Ending ending;
  private final boolean loadsStack;
  private final Source source;

  DecodedBlock(
      long address,
      Isa isa,
      byte[] sizes,
      Flow flow,
      long target,
      Ending ending,
      boolean loadsStack,
      Source source) {
    this.address = address;
    this.isa = isa;
    this.sizes = sizes;
    this.flow = flow;
    this.target = target;
    this.ending = ending;
    this.loadsStack = loadsStack;
    this.source = source;
    long next = address;
    for (byte size : sizes) {
      next += size;
    }
    end = next;
  }

  public long address() {
    return address;
  }

  /** The address of the last instruction. */
  public long last() {
    return end - sizes[sizes.length - 1];
  }

  /** The address after the last instruction. */
  public long end() {
    return end;
  }

  public Isa isa() {
    return isa;
  }

  public int instructions() {
    return sizes.length;
  }

  public int sizeOf(int instruction) {
    return sizes[instruction];
  }

  /** What the last instruction does. */
  public Flow flow() {
    return flow;
  }

  public Mapping mapping() {
    return source.mapping;
  }

  /** Whether the last instruction starts in {@link #mapping} and ends in another. */
  public boolean isTruncated() {
    return source.splitBytes.length > 0;
  }

  /** The bytes of an instruction, whose address is {@code at}. */
  public byte[] bytesOf(int instruction, long at) {
    if (isTruncated() && instruction == sizes.length - 1) {
      return source.splitBytes.clone();
    }
    byte[] bytes = new byte[sizes[instruction]];
    int count = mapping().object().read(mapping().offsetOf(at), bytes, 0, bytes.length);
    source.pokes.apply(source.from, at, bytes, 0, count, bytes.length);
    return bytes;
  }

  /** Whether the last instruction calls. One that calls the next only asks for its own address. */
  public boolean calls() {
    return flow == Flow.INDIRECT_CALL || (flow == Flow.CALL && target != end);
  }

  /** Whether it takes the stack pointer from a place where another stack's may be kept. */
  public boolean loadsStack() {
    return loadsStack;
  }

  /** Whether two blocks at one address are the same code, as far as the shorter one goes. */
  boolean agreesWith(DecodedBlock other) {
    if (other.sizes.length < sizes.length) {
      return other.agreesWith(this);
    }
    boolean isPrefix = sizes.length < other.sizes.length;
    return mapping().object().equals(other.mapping().object())
        && mapping().offsetOf(address) == other.mapping().offsetOf(address)
        && Arrays.equals(sizes, 0, sizes.length, other.sizes, 0, sizes.length)
        && (isPrefix ? flow == Flow.PLAIN : flow == other.flow && target == other.target);
  }

  long target() {
    return target;
  }

  Ending ending() {
    return ending;
  }

  Source source() {
    return source;
  }

  /** How many instructions come before the one at {@code at}; 0 if none starts there. */
  int instructionsBefore(long at) {
    long next = address;
    for (int i = 0; i < sizes.length; next += sizes[i++]) {
      if (next == at) {
        return i;
      }
    }
    return 0;
  }

  /** The first {@code count} instructions, which are fewer than all. */
  DecodedBlock prefix(int count) {
    Source part =
        new Source(mapping(), source.from, source.until, false, Source.NOT_SPLIT, source.pokes);
    return new DecodedBlock(
        address, isa, Arrays.copyOf(sizes, count), Flow.PLAIN, 0, Ending.ORDINARY, false, part);
  }
}
