package dev.footfall.internal.flow.trace;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes blocks of one process and one mode from the code image. */
final class BlockReader {
  private static final int MOST_INSTRUCTIONS = 4096;
  private static final int LONGEST = Isa.MAX_INSTRUCTION_LENGTH;

  /** APX's jump to a 64-bit address, which follows these bytes. It is traced as an indirect one. */
  private static final byte[] JMPABS = {(byte) 0xd5, 0, (byte) 0xa1};

  /** Why an address has no block. */
  record Problem(FlowGap.Kind kind, String cause) {}

  private final CodeImage image;
  private final KernelDoubts doubts;
  private final int pid;
  private final Isa isa;
  private final X86Decoder decoder;
  private final byte[] bytes = new byte[LONGEST];
  private final byte[] sizes = new byte[MOST_INSTRUCTIONS];

  private long moment;
  private long from;
  private long until;

  /** How far the block's mapping is known to be visible, and whether it stops there. */
  private long limit;

  private boolean limitIsFinal;

  /** How many bytes of the last instruction decoded lie in the block's mapping, at most. */
  private int ownBytes;

  private int length;
  private boolean loadsStack;
  private boolean foundNoCode;
  private Problem problem = new Problem(FlowGap.Kind.MISSING_CODE, "");

  BlockReader(CodeImage image, KernelDoubts doubts, int pid, Isa isa) {
    this.image = image;
    this.doubts = doubts;
    this.pid = pid;
    this.isa = isa;
    decoder = new X86Decoder(isa);
  }

  /** The block at an address and a time, or null: then {@link #problem} says why. */
  @Nullable DecodedBlock read(long time, long address) {
    moment = time;
    from = Long.MIN_VALUE;
    until = Long.MAX_VALUE;
    Span span = consult(address);
    Mapping mapping = span.mapping();
    foundNoCode =
        mapping == null || !mapping.executable() || mapping.object() instanceof AnonymousMemory;
    loadsStack = false;
    if (mapping == null) {
      problem = new Problem(FlowGap.Kind.MISSING_CODE, "no code is mapped at " + Text.hex(address));
      return null;
    }
    limit = span.end();
    limitIsFinal = false;
    return read(mapping, address);
  }

  Span spanAt(long time, long address) {
    return image.resolve(pid, time, address);
  }

  Problem problem() {
    return problem;
  }

  /** Whether the last read failed because its address held nothing that is known to be code. */
  boolean foundNoCode() {
    return foundNoCode;
  }

  /** The time up to which the last read would give the same. */
  long until() {
    return until;
  }

  private @Nullable DecodedBlock read(Mapping mapping, long address) {
    int count = 0;
    for (long at = address; ; at += length) {
      Flow flow = decode(mapping, at);
      if (!flow.isInstruction()) {
        return count == 0 ? failure(mapping, address, flow) : endBefore(mapping, address, count);
      }
      if (at < 0 && doubts.mayBePatched(mapping, moment, at, length)) {
        return count == 0 ? patched(address) : endBefore(mapping, address, count);
      }
      // The kernel's stacks go with its threads, which are followed apart anyway.
      loadsStack |= at >= 0 && decoder.loadsStackPointer();
      sizes[count++] = (byte) length;
      boolean isLast = length > ownBytes || at + length == limit;
      boolean goesOn = flow == Flow.PLAIN || flow == Flow.HALT || flow == Flow.TRANSACTION;
      if (!goesOn || isLast || decoder.switchesPaging() || count == MOST_INSTRUCTIONS) {
        return endAt(mapping, address, count, goesOn ? Flow.PLAIN : flow, isLast);
      }
    }
  }

  private DecodedBlock endAt(Mapping mapping, long address, int count, Flow flow, boolean isLast) {
    byte[] split = length > ownBytes ? Arrays.copyOf(bytes, length) : DecodedBlock.Source.NOT_SPLIT;
    DecodedBlock.Ending ending =
        decoder.switchesPaging()
            ? DecodedBlock.Ending.SWITCHES_PAGING
            : decoder.entersGuest()
                ? DecodedBlock.Ending.ENTERS_GUEST
                : DecodedBlock.Ending.ORDINARY;
    long target = flow.hasTarget() ? decoder.target() : 0;
    DecodedBlock.Source source =
        new DecodedBlock.Source(mapping, from, until, isLast, split, image.pokes());
    return new DecodedBlock(
        address, isa, Arrays.copyOf(sizes, count), flow, target, ending, loadsStack, source);
  }

  /** Ends a block before bytes that do not decode: the flow may never get to them. */
  private DecodedBlock endBefore(Mapping mapping, long address, int count) {
    DecodedBlock.Source source =
        new DecodedBlock.Source(
            mapping, from, until, false, DecodedBlock.Source.NOT_SPLIT, image.pokes());
    return new DecodedBlock(
        address,
        isa,
        Arrays.copyOf(sizes, count),
        Flow.PLAIN,
        0,
        DecodedBlock.Ending.ORDINARY,
        loadsStack,
        source);
  }

  private @Nullable DecodedBlock failure(Mapping mapping, long address, Flow flow) {
    String path = Text.printable(mapping.object().path());
    String cause =
        ownBytes == 0
            ? "the code at " + Text.hex(address) + " in " + path + " is not available"
            : flow.problem() + " is at " + Text.hex(address) + " in " + path;
    problem = new Problem(FlowGap.Kind.MISSING_CODE, cause);
    return null;
  }

  private @Nullable DecodedBlock patched(long address) {
    String cause = "the kernel may have rewritten the instruction at " + Text.hex(address);
    problem = new Problem(FlowGap.Kind.PATCHED_CODE, cause);
    return null;
  }

  private Flow decode(Mapping mapping, long at) {
    int visible = visibleBytes(mapping, at);
    ownBytes = mapping.object().read(mapping.offsetOf(at), bytes, 0, visible);
    if (at < 0) {
      ownBytes = image.pokes().apply(moment, at, bytes, 0, ownBytes, visible);
      narrow(image.pokes().steadyAround(moment, at));
      narrow(image.pokes().steadyAround(moment, at + visible - 1));
    }
    Flow flow = decode(ownBytes, at);
    if (flow.isInstruction() || ownBytes == LONGEST || ownBytes < visible) {
      return flow;
    }
    // The image reads across mappings, but only its spans say for how long the bytes hold.
    for (long next = limit; next - at < LONGEST && next - at > 0 && next != -1; ) {
      next = consult(next).end();
    }
    return decode(image.read(pid, moment, at, bytes, 0, LONGEST), at);
  }

  private Flow decode(int available, long at) {
    Flow flow = decoder.decode(bytes, 0, available, at);
    length = decoder.length();
    if (flow == Flow.APX && Arrays.equals(bytes, 0, JMPABS.length, JMPABS, 0, JMPABS.length)) {
      length = JMPABS.length + Long.BYTES;
      return length <= available ? Flow.INDIRECT_JUMP : Flow.TRUNCATED;
    }
    return flow;
  }

  /** How many bytes of a mapping are visible from {@code at} on, up to an instruction's worth. */
  private int visibleBytes(Mapping mapping, long at) {
    while (!limitIsFinal && Long.compareUnsigned(limit - at, LONGEST) <= 0) {
      Span next = consult(limit);
      limitIsFinal = !mapping.equals(next.mapping()) || next.end() == limit;
      limit = limitIsFinal ? limit : next.end();
    }
    return Long.compareUnsigned(limit - at, LONGEST) < 0 ? (int) (limit - at) : LONGEST;
  }

  private Span consult(long address) {
    return narrow(spanAt(moment, address));
  }

  private Span narrow(Span span) {
    from = Math.max(from, span.from());
    until = Math.min(until, span.until());
    return span;
  }
}
