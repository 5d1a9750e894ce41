package dev.footfall.internal.flow.graph;

import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.model.code.Gap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A function proper, and the split-off parts that its branches have led to. */
final class Parts {
  private static final int MAX_PARTS = 4096;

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

  private boolean overlaps(Body candidate) {
    for (Body body : bodies) {
      if (body.contains(candidate.address) || candidate.contains(body.address)) {
        return true;
      }
    }
    return false;
  }

  /** The bytes that no instruction covers. */
  List<Gap> gaps(InstructionDecoder decoder) {
    List<Gap> gaps = new ArrayList<>();
    for (Body body : bodies) {
      int covered = 0;
      for (int offset = 0; offset <= body.lengths.length; offset++) {
        if (offset == body.lengths.length) {
          explain(body, covered, offset, decoder, gaps);
        } else if (body.lengths[offset] != 0) {
          explain(body, covered, offset, decoder, gaps);
          covered = Math.max(covered, offset + body.lengths[offset]);
        }
      }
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
