package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.inspect.Edge.Kind;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.BlockIndex;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.Edge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gives the indirect jumps of one function their edges. */
final class JumpTables {
  private static final int MAX_ENTRIES = 1 << 16;

  /** Of all jumps together. An interpreter with 1,000 operations and a jump in each has half. */
  private static final int MAX_EDGES = 1 << 21;

  /** Each round uncovers one more level of nested switches. */
  private static final int MAX_ROUNDS = 64;

  /** What is known about one jump. Targets only ever grow, so the rounds come to an end. */
  private static final class Jump {
    final LongHashSet targets = new LongHashSet();
    Exit exit = Exit.UNRESOLVED;
    @Nullable Call tailCall;
  }

  private final CodeSpace space;
  private final Explorer explorer;
  private final InstructionDecoder decoder;
  private final LongObjectHashMap<Jump> jumps = new LongObjectHashMap<>();
  private final LongObjectHashMap<Layout> layouts = new LongObjectHashMap<>();
  private final byte[] entry = new byte[Long.BYTES];
  private @Nullable DataFlow flow;
  private int edgeCount;

  /** Where instructions start in a straight sweep of a part, and which addresses they mention. */
  private record Layout(BitSet starts, LongHashSet mentioned) {}

  JumpTables(CodeSpace space, Explorer explorer, InstructionDecoder decoder) {
    this.space = space;
    this.explorer = explorer;
    this.decoder = decoder;
  }

  /** Resolves jumps and explores their targets in turn, until neither finds more. */
  void resolve() {
    boolean grew = !explorer.indirectJumps.isEmpty();
    for (int round = 0; grew && round < MAX_ROUNDS; round++) {
      List<Block> blocks = explorer.blocks();
      DataFlow current = new DataFlow(new BlockIndex(blocks), explorer.parts, decoder, flow);
      flow = current;
      LongHashSet sites = new LongHashSet(explorer.indirectJumps);
      grew = false;
      for (int i = 0; i < blocks.size(); i++) {
        if (sites.contains(blocks.get(i).last())) {
          grew |= resolve(blocks.get(i).last(), current, i);
        }
      }
      explorer.run();
    }
  }

  /** The jumps that turned out to leave the function for a known place. */
  List<Call> tailCalls() {
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < explorer.indirectJumps.size(); i++) {
      Jump jump = jumps.get(explorer.indirectJumps.get(i));
      if (jump != null && jump.tailCall != null) {
        calls.add(jump.tailCall);
      }
    }
    return calls;
  }

  private boolean resolve(long site, DataFlow current, int block) {
    Jump jump = jumps.get(site);
    if (jump == null) {
      jump = new Jump();
      jumps.put(site, jump);
    }
    int known = jump.targets.size();
    List<JumpSource> destinations = JumpAnalysis.of(current, block);
    jump.tailCall = destinations.size() == 1 ? tailCall(site, destinations.getFirst()) : null;
    jump.exit = jump.tailCall != null ? Exit.TAIL_CALL : Exit.SWITCH;
    if (jump.tailCall == null) {
      for (JumpSource destination : destinations) {
        Exit exit =
            edgeCount < MAX_EDGES && current.afford(1)
                ? collect(site, destination, jump.targets, current)
                : Exit.UNRESOLVED;
        jump.exit = exit == Exit.SWITCH || jump.exit == Exit.UNRESOLVED ? jump.exit : exit;
      }
    }
    explorer.end(site, jump.exit, edges(jump.targets));
    return jump.targets.size() > known;
  }

  private @Nullable Call tailCall(long site, JumpSource destination) {
    if (destination instanceof JumpSource.Slot(long slot) && !isInside(space.pointerAt(slot))) {
      return new Call(site, slot, Call.Kind.THROUGH_SLOT, true);
    }
    if (destination instanceof JumpSource.Fixed(long target) && !isInside(target)) {
      return new Call(site, target, Call.Kind.DIRECT, true);
    }
    return null;
  }

  private Exit collect(long site, JumpSource destination, LongHashSet targets, DataFlow current) {
    LongArrayList found = new LongArrayList();
    Exit exit = Exit.UNRESOLVED;
    if (destination instanceof JumpSource.Table table) {
      exit = readTable(site, table, found, current);
    } else if (destination instanceof JumpSource.Computed computed) {
      exit = count(computed, found, current);
    } else if (destination instanceof JumpSource.Fixed(long target) && isInside(target)) {
      found.add(target);
      exit = Exit.SWITCH;
    } else if (destination instanceof JumpSource.Slot(long slot)
        && isInside(space.pointerAt(slot))) {
      found.add(space.pointerAt(slot));
      exit = Exit.SWITCH;
    }

    for (int i = 0; i < found.size(); i++) {
      if (explorer.reach(found.get(i)) && targets.add(found.get(i))) {
        edgeCount++;
      }
    }
    return exit;
  }

  private Exit count(JumpSource.Computed computed, LongArrayList found, DataFlow current) {
    long count = computed.bound().count();
    if (count > MAX_ENTRIES || !current.afford((int) Math.max(0, count))) {
      return Exit.UNRESOLVED;
    }
    for (long i = 0; i < count; i++) {
      long target = computed.base() + i * computed.stride();
      if (isPlausible(target)) {
        found.add(target);
      }
    }
    return found.isEmpty()
        ? Exit.UNRESOLVED
        : found.size() == count ? Exit.SWITCH : Exit.UNBOUNDED_SWITCH;
  }

  private Exit readTable(long site, JumpSource.Table table, LongArrayList found, DataFlow current) {
    long limit = Math.min(table.bound().count(), MAX_ENTRIES);
    boolean checked = table.bound().checked() && limit < MAX_ENTRIES;
    boolean leaves = false;
    int count = 0;
    for (; count < limit; count++) {
      long address = table.address() + count * table.stride();
      OptionalLong read = targetAt(address, table);
      if (read.isEmpty() || (!checked && count > 0 && layoutAt(site).mentioned.contains(address))) {
        break;
      }
      long target = read.getAsLong();
      if (checked ? isInside(target) : isPlausible(target)) {
        found.add(target);
      } else if (!isEndOfPart(target)) {
        if (!checked) {
          break;
        }
        leaves = true;
      }
    }
    current.afford(count);
    if (found.isEmpty()) {
      return Exit.UNRESOLVED;
    }
    markAsData(table, count);
    if (leaves || (checked && count < limit)) {
      return Exit.UNRESOLVED;
    }
    return count == table.bound().count() ? Exit.SWITCH : Exit.UNBOUNDED_SWITCH;
  }

  private OptionalLong targetAt(long address, JumpSource.Table table) {
    int size = table.entrySize();
    long value = 0;
    if (size == Long.BYTES && table.base() == 0) {
      value = space.pointerAt(address);
    } else if (size > 0 && size <= Long.BYTES && space.read(address, entry, 0, size) == size) {
      for (int i = size - 1; i >= 0; i--) {
        value = value << Byte.SIZE | (i == size - 1 && table.signed() ? entry[i] : entry[i] & 0xff);
      }
    } else {
      return OptionalLong.empty();
    }
    return OptionalLong.of(table.base() + table.scale() * value);
  }

  private void markAsData(JumpSource.Table table, int count) {
    Body body = explorer.parts.at(table.address());
    long end = table.address() + (long) count * table.entrySize();
    for (long address = table.address();
        body != null && address != end && body.contains(address);
        address++) {
      body.mark(body.offsetOf(address), Body.TABLE);
    }
  }

  private boolean isInside(long target) {
    return explorer.parts.at(target) != null
        || (target != 0 && explorer.parts.splitPartAt(target) != null);
  }

  /** Compilers send the cases that cannot happen to the byte after the code. */
  private boolean isEndOfPart(long target) {
    return explorer.parts.at(target) == null && explorer.parts.at(target - 1) != null;
  }

  /**
   * Whether an entry that may lie past its table's end still looks right. Such an entry brings in a
   * split-off part only if that bears this function's name.
   */
  private boolean isPlausible(long target) {
    Body body = explorer.parts.adoptIfNamed(target);
    return body != null
        && (explorer.hasDecoded(target) || layoutAt(target).starts.get(body.offsetOf(target)));
  }

  private Layout layoutAt(long address) {
    Body body = explorer.parts.of(address);
    Layout layout = layouts.get(body.address);
    if (layout == null) {
      layout = new Layout(new BitSet(), new LongHashSet());
      for (int offset = 0; offset < body.code.length; ) {
        boolean decoded = body.decode(decoder, offset).isInstruction();
        if (decoded) {
          layout.starts.set(offset);
          layout.mentioned.add(decoder.mentionedAddress());
        }
        offset += decoded ? decoder.length() : 1;
      }
      layouts.put(body.address, layout);
    }
    return layout;
  }

  private static List<Edge> edges(LongHashSet targets) {
    long[] sorted = targets.toArray();
    Arrays.sort(sorted);
    List<Edge> edges = new ArrayList<>(sorted.length);
    for (long target : sorted) {
      edges.add(new Edge(target, Kind.CASE));
    }
    return edges;
  }
}
