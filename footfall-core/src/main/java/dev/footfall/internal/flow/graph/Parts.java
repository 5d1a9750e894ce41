package dev.footfall.internal.flow.graph;

import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Gap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A function proper, and the split-off parts that its branches have led to. */
final class Parts {
  private static final int MAX_PARTS = 4096;
  private static final int VENEER_SIZE = 8;

  /** What HotSpot fills with. */
  private static final byte HLT = (byte) 0xf4;

  private final CodeSpace space;
  private final List<Body> bodies = new ArrayList<>();

  Parts(CodeSpace space, Function function) {
    this.space = space;
    bodies.add(new Body(space, function));
  }

  List<Body> all() {
    return bodies;
  }

  @Nullable Body at(long address) {
    for (int i = 0; i < bodies.size(); i++) {
      if (bodies.get(i).contains(address)) {
        return bodies.get(i);
      }
    }
    return null;
  }

  /** The part of an address that is known to lie in one. */
  Body of(long address) {
    return Objects.requireNonNull(at(address));
  }

  /** The part that a branch target lies in, read now if it is new. Null for another function. */
  @Nullable Body adopt(long target) {
    Body known = at(target);
    Function part = known == null && bodies.size() < MAX_PARTS ? splitPartAt(target) : null;
    if (part == null || space.read(part.address(), new byte[1], 0, 1) == 0) {
      return known;
    }
    Body body = new Body(space, part);
    if (!body.contains(target) || overlaps(body)) {
      return null;
    }
    bodies.add(body);
    return body;
  }

  /** As {@link #adopt}, for a target that may be wrong. */
  @Nullable Body adoptIfNamed(long target) {
    Body known = at(target);
    Function part = known == null ? splitPartAt(target) : null;
    return part != null && part.wholeName().equals(bodies.getFirst().function.name())
        ? adopt(target)
        : known;
  }

  /** The split-off part of a function that holds a branch target. */
  @Nullable Function splitPartAt(long target) {
    Function veneer = space.isa() == Isa.AARCH64 ? veneerAt(target) : null;
    if (veneer != null) {
      return veneer;
    }
    Function other = space.functionAt(target);
    if (other == null) {
      return null;
    }
    boolean split =
        switch (other.origin()) {
          case SYMBOL -> !other.wholeName().equals(other.name());
          case FRAME_ENTRY -> space.startsInsideFrame(other);
          case GENERATED -> false;
        };
    return split ? other : null;
  }

  /** To avoid a Cortex-A53 erratum, linkers move one instruction away, followed by a jump back. */
  private @Nullable Function veneerAt(long target) {
    byte[] code = new byte[VENEER_SIZE];
    int count = space.read(target, code, 0, code.length);
    InstructionDecoder decoder = space.isa().newDecoder();
    int second = VENEER_SIZE / 2;
    boolean comesBack =
        decoder.decode(code, 0, count, target) == Flow.PLAIN
            && decoder.decode(code, second, count, target + second) == Flow.JUMP
            && decoder.target() != bodies.getFirst().address
            && at(decoder.target()) != null;
    return comesBack ? new Function("veneer", target, VENEER_SIZE, Function.Origin.SYMBOL) : null;
  }

  private boolean overlaps(Body candidate) {
    for (Body body : bodies) {
      if (body.contains(candidate.address) || candidate.contains(body.address)) {
        return true;
      }
    }
    return false;
  }

  /** The bytes that no block covers. The blocks come part by part, in order of address. */
  List<Gap> gaps(List<Block> blocks, InstructionDecoder decoder) {
    List<Gap> gaps = new ArrayList<>();
    int next = 0;
    for (Body body : bodies) {
      int covered = 0;
      for (; next < blocks.size() && body.contains(blocks.get(next).address()); next++) {
        explain(body, covered, body.offsetOf(blocks.get(next).address()), decoder, gaps);
        covered = Math.max(covered, body.offsetOf(blocks.get(next).end()));
      }
      explain(body, covered, body.code.length, decoder, gaps);
    }
    return gaps;
  }

  private static void explain(
      Body body, int from, int to, InstructionDecoder decoder, List<Gap> gaps) {
    while (from < to) {
      boolean table = body.has(from, Body.TABLE);
      int end = from;
      while (end < to && body.has(end, Body.TABLE) == table) {
        end++;
      }
      Gap.Kind kind =
          table
              ? Gap.Kind.JUMP_TABLE
              : isFiller(body, from, end, decoder) ? Gap.Kind.PADDING : Gap.Kind.UNREACHED;
      gaps.add(new Gap(body.address + from, end - from, kind));
      from = end;
    }
  }

  private static boolean isFiller(Body body, int from, int to, InstructionDecoder decoder) {
    int offset = body.skipPadding(decoder, from, to);
    while (offset < to && (body.code[offset] == 0 || body.code[offset] == HLT)) {
      offset++;
    }
    return offset == to;
  }
}
