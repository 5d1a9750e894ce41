package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.context.ContextNode;
import dev.footfall.internal.analysis.pgo.context.ContextTree;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.FrameWalker;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.NamedContexts;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.PairIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Charges the counts of each context to source lines. A line's count is the largest of its
 * instructions', so the counts are first gathered under the names of their callers.
 */
final class LineContexts {
  /** Where an instruction is in the source. */
  private static final class Place {
    /** Innermost first, as stored. Empty if DWARF does not know it. */
    final List<CallFrame> stored;

    /** The numbers of the frames as a profile has them, outermost first. */
    final long[] frames;

    /** The number of its function together with the calls that this is inlined at. */
    final int copy;

    Place(List<CallFrame> stored, long[] frames, int copy) {
      this.stored = stored;
      this.frames = frames;
      this.copy = copy;
    }

    boolean isInlinedLike(Place other) {
      return !stored.isEmpty()
          && !other.stored.isEmpty()
          && (copy == other.copy
              || stored
                  .subList(1, stored.size())
                  .equals(other.stored.subList(1, other.stored.size())));
    }
  }

  /** Instructions in a row that belong to one inlined copy. */
  private record Stretch(long first, long last, Place place) {}

  private static final int LOCK_PREFIX = 0xf0;

  private static final Place NOWHERE = new Place(List.of(), new long[0], -1);

  private final ElfFile elf;
  private final boolean isX86;
  private final CodeMap code;
  private final FrameWalker walker;
  private final Dialect dialect;
  private final ContextTree tree;
  private final LongObjectHashMap<Place> places = new LongObjectHashMap<>();
  private final Interner<List<CallFrame>> copies = new Interner<>();
  private final PairIndex rangeNumbers = new PairIndex();
  private final List<List<Stretch>> stretches = new ArrayList<>();

  private final NamedContexts named = new NamedContexts();

  /** How the named contexts were reached. Collapsing a recursion can make one both. */
  private final BitSet inlined = new BitSet();

  private final BitSet called = new BitSet();

  /** LLVM takes x86's lock prefix for an instruction of its own, and its totals show that. */
  private final LongHashSet locked = new LongHashSet();

  // The place that was looked up last, and the addresses that share it.
  private Place latest = NOWHERE;
  private long latestStart;
  private long latestSize;

  LineContexts(ProfiledBinary target, Dwarf dwarf, Dialect dialect, ContextTree tree) {
    this.code = target.code();
    this.elf = target.binary().elf();
    this.isX86 = Isa.ofElfMachine(elf.machine()) != Isa.AARCH64;
    this.walker = dwarf.walkFrames();
    this.dialect = dialect;
    this.tree = tree;
  }

  void add(ContextCounts counts) {
    counts.forEach((context, ranges, branches) -> {
      long[] outer = framesOf(counts.calls(context, ContextCounts.MOST_CALLS));
      IntIntHashMap known = new IntIntHashMap();
      for (PairCounts.Entry range : ranges) {
        for (Stretch stretch : split(range.first(), range.second())) {
          int where = contextOf(outer, stretch.place, known);
          named.counts().addRange(where, stretch.first, stretch.last, range.count());
        }
      }
      for (PairCounts.Entry branch : branches) {
        int where = contextOf(outer, placeAt(branch.first()), known);
        named.counts().addBranch(where, branch.first(), branch.second(), branch.count());
      }
    });
  }

  /** All that was added. */
  NamedContexts named() {
    return named;
  }

  /** Fills the tree. {@code callees} names the function that starts at an address. */
  void charge(LongFunction<@Nullable String> callees) {
    named
        .counts()
        .forEach((context, ranges, branches) -> {
          List<CallFrame> frames = named.frames(context);
          ContextNode node = frames.isEmpty() ? null : tree.node(frames);
          if (node != null) {
            if (inlined.get(context) && !called.get(context)) {
              node.profile().counts().mark(FunctionCounts.WAS_INLINED);
            }
            addLines(node.profile().counts(), ranges);
          }
          for (PairCounts.Entry branch : branches) {
            String callee = callees.apply(branch.second());
            if (callee != null) {
              addCall(node, placeAt(branch.first()), callee, branch.count());
            }
          }
        });
    tree.inferCalls();
  }

  private void addLines(FunctionCounts function, List<PairCounts.Entry> ranges) {
    PairCounts runs = new PairCounts();
    for (PairCounts.Entry range : ranges) {
      code.forEach(range.first(), range.second() + 1, (at, _) -> runs.add(at, 0, range.count()));
    }
    runs.forEach((address, _, count) -> {
      List<CallFrame> frames = placeAt(address).stored;
      if (!frames.isEmpty()) {
        int stored = frames.getFirst().discriminator();
        function
            .site(frames.getFirst().line(), dialect.discriminator(stored))
            .raiseTo(PairCounts.product(count, dialect.duplication(stored)));
        function.addToTotal(PairCounts.product(count, locked.contains(address) ? 2 : 1));
      }
    });
  }

  private void addCall(@Nullable ContextNode caller, Place source, String callee, long count) {
    ContextNode node;
    if (caller == null || source.stored.isEmpty()) {
      node = tree.node(List.of(CallFrame.leaf(callee)));
    } else {
      CallFrame call = source.stored.getFirst();
      FunctionCounts counts = caller.profile().counts();
      counts
          .site(call.line(), dialect.discriminator(call.discriminator()))
          .addTarget(callee, count);
      node = tree.callee(caller, call.line(), call.discriminator(), callee);
    }
    node.profile().counts().addEntries(count);
  }

  private int copyOf(List<CallFrame> stored) {
    List<CallFrame> copy = new ArrayList<>(stored);
    copy.set(0, CallFrame.leaf(stored.getFirst().function()));
    return copies.intern(copy);
  }

  /** {@code known} has the contexts under {@code outer} that were found, by their copies. */
  private int contextOf(long[] outer, Place place, IntIntHashMap known) {
    int context = place.stored.isEmpty() ? ContextCounts.ROOT : known.getOrDefault(place.copy, -1);
    if (context < 0) {
      long[] inlinedAt = Arrays.copyOf(place.frames, place.frames.length - 1);
      List<CallFrame> frames = new ArrayList<>();
      for (long number : tree.callers(outer, inlinedAt)) {
        frames.add(tree.frame(number));
      }
      frames.add(CallFrame.leaf(dialect.canonical(place.stored.getFirst().function())));
      context = named.context(frames);
      (inlinedAt.length == 0 ? called : inlined).set(context);
      known.put(place.copy, context);
    }
    return context;
  }

  /** A call that DWARF does not know cuts the context. */
  private long[] framesOf(long[] calls) {
    LongArrayList frames = new LongArrayList();
    for (long call : calls) {
      long[] more = placeAt(call).frames;
      if (more.length == 0) {
        frames.clear();
      }
      frames.add(more);
    }
    return frames.toArray();
  }

  private List<Stretch> split(long first, long last) {
    int number = rangeNumbers.intern(first, last);
    if (number == stretches.size()) {
      List<Stretch> found = new ArrayList<>(1);
      code.forEach(
          first,
          last + 1,
          (at, _) -> {
            Place place = placeAt(at);
            boolean goesOn = !found.isEmpty() && found.getLast().place.isInlinedLike(place);
            Stretch before = goesOn ? found.removeLast() : new Stretch(at, at, place);
            found.add(new Stretch(before.first, at, before.place));
          });
      stretches.add(found);
    }
    return stretches.get(number);
  }

  private Place placeAt(long address) {
    Place place = places.get(address);
    if (place == null) {
      place = code.contains(address) ? lookUp(address) : NOWHERE;
      places.put(address, place);
      if (isX86
          && !place.stored.isEmpty()
          && code.isInstruction(address)
          && elf.contentAt(address).u8(0) == LOCK_PREFIX) {
        locked.add(address);
      }
    }
    return place;
  }

  private Place lookUp(long address) {
    if (Long.compareUnsigned(address - latestStart, latestSize) >= 0) {
      List<CallFrame> stored = SizeReader.frames(walker.moveTo(address), false);
      long[] frames = new long[stored.size()];
      Arrays.setAll(frames, i -> numberOf(stored.get(frames.length - 1 - i)));
      latest = stored.isEmpty() ? NOWHERE : new Place(stored, frames, copyOf(stored));
      latestStart = address;
      latestSize = Math.max(0, walker.sameUntil() - address);
    }
    return latest;
  }

  private long numberOf(CallFrame stored) {
    return tree.numberOf(
        new CallFrame(
            dialect.canonical(stored.function()),
            stored.line(),
            dialect.discriminator(stored.discriminator())));
  }
}
