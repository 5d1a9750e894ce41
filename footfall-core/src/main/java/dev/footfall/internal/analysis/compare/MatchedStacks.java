package dev.footfall.internal.analysis.compare;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.CostKind;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.StackTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stacks of all runs, with nothing left of a frame but its function's stable name, so that
 * neither a new build nor inlining is a change. Functions and stacks are numbered from 0.
 */
final class MatchedStacks {
  private final boolean byLine;
  private final Map<String, Integer> functionsByName = new HashMap<>();
  private final List<Location> functions = new ArrayList<>();
  private final List<@Nullable CostKind> runtimeWork = new ArrayList<>();
  private final Interner<String> threads = new Interner<>();
  private final List<@Nullable CostKind> threadWork = new ArrayList<>();

  /** A thread, and then functions from the leaf to the root. */
  private final StackTable stacks = new StackTable();

  private final List<CostKind> kinds = new ArrayList<>();
  private final List<int[]> distinctFunctions = new ArrayList<>();
  private final IntArrayList lastSeenIn = new IntArrayList();
  private final IntArrayList depths = new IntArrayList();

  MatchedStacks(boolean byLine) {
    this.byLine = byLine;
  }

  /** Returns the matched number of each of a profile's stacks. */
  int[] add(StackProfile profile, ThreadMatching threadNames) {
    int[][] chains = new int[profile.locations().size()][];
    Arrays.setAll(chains, i -> functionsAt(profile.locations().get(i)));
    int[] ownThreads = new int[profile.threads().size()];
    for (int i = 0; i < ownThreads.length; i++) {
      String command = profile.threads().get(i).command();
      ownThreads[i] = threads.intern(threadNames.nameOf(command));
      if (ownThreads[i] == threadWork.size()) {
        threadWork.add(Runtimes.costKindOf(command));
      }
    }
    int[] matches = new int[profile.stackCount()];
    IntArrayList elements = new IntArrayList();
    for (int stack = 0; stack < matches.length; stack++) {
      elements.elementsCount = 0;
      elements.add(ownThreads[profile.thread(stack)]);
      for (int level = 0; level < profile.depth(stack); level++) {
        for (int function : chains[profile.location(stack, level)]) {
          elements.add(function);
        }
      }
      matches[stack] = stacks.intern(elements.buffer, elements.size());
      if (matches[stack] == kinds.size()) {
        kinds.add(kindOf(elements));
        distinctFunctions.add(distinct(matches[stack], elements));
      }
    }
    return matches;
  }

  int size() {
    return stacks.size();
  }

  int functionCount() {
    return functions.size();
  }

  String name(int function) {
    return functions.get(function).frames().getFirst().function();
  }

  /** The least distance from a root at which a function occurs. */
  int depth(int function) {
    return depths.get(function);
  }

  /** Whether a function is one that the user can change, as far as can be told. */
  boolean isProgramsOwn(int function) {
    CodeFile file = functions.get(function).file();
    return file.kind() != CodeKind.KERNEL
        && !file.isNamedAsLibrary()
        && !name(function).startsWith("[")
        && Runtimes.roleOf(name(function), file) == FrameRole.PROGRAM;
  }

  CostKind kind(int stack) {
    return kinds.get(stack);
  }

  /** A stack's functions, each once however it recurs, and the leaf first. */
  int[] functions(int stack) {
    return distinctFunctions.get(stack);
  }

  /** The stacks in the order of their numbers, with these weights. */
  StackProfile.Builder toProfile(double[] weights, double samplesPerWeight) {
    StackProfile.Builder profile = new StackProfile.Builder();
    threads.values().forEach(name -> profile.thread(new ThreadLabel(-1, -1, name)));
    functions.forEach(profile::location);
    int[] elements = new int[stacks.greatestLength()];
    for (int stack = 0; stack < size(); stack++) {
      long weight = Math.round(weights[stack]);
      long samples = (long) Math.ceil(weight * samplesPerWeight);
      profile.add(elements, stacks.copy(stack, elements), samples, weight);
    }
    return profile;
  }

  private int[] functionsAt(Location location) {
    int[] chain = new int[location.frames().size()];
    for (int i = 0; i < chain.length; i++) {
      chain[i] = functionOf(location.file(), location.frames().get(i));
    }
    return chain;
  }

  private int functionOf(CodeFile file, Frame frame) {
    String position = byLine ? frame.shortPosition() : null;
    String suffix = position == null ? "" : " (" + position + ")";
    String given = position == null ? frame.function() : frame.function() + suffix;
    Integer known = functionsByName.get(given);
    if (known == null) {
      String name = StableNames.stable(frame.function()) + suffix;
      known = functionsByName.computeIfAbsent(name, _ -> functions.size());
      functionsByName.put(given, known);
      if (known == functions.size()) {
        Frame bare =
            new Frame(name, frame.symbol() == null ? null : name, null, 0, false)
                .inLanguage(frame.language());
        functions.add(new Location(file, 0, List.of(bare)));
        runtimeWork.add(Runtimes.costKindOf(name));
        lastSeenIn.add(-1);
        depths.add(Integer.MAX_VALUE);
      }
    }
    return known;
  }

  private int[] distinct(int stack, IntArrayList elements) {
    int[] found = new int[elements.size() - 1];
    int count = 0;
    for (int i = 1; i < elements.size(); i++) {
      int function = elements.buffer[i];
      depths.buffer[function] = Math.min(depths.buffer[function], elements.size() - i);
      if (lastSeenIn.buffer[function] != stack) {
        lastSeenIn.buffer[function] = stack;
        found[count++] = function;
      }
    }
    return Arrays.copyOf(found, count);
  }

  /** The outermost sign of a runtime's work decides, so a collector's page faults are its own. */
  private CostKind kindOf(IntArrayList elements) {
    CostKind kind = threadWork.get(elements.get(0));
    for (int i = elements.size() - 1; kind == null && i > 0; i--) {
      kind = runtimeWork.get(elements.buffer[i]);
    }
    if (kind != null) {
      return kind;
    }
    int leaf = elements.get(1);
    WallState state = name(leaf).startsWith("[") ? WallState.ofFrame(name(leaf)) : null;
    if (state != null && !state.isOnCpu()) {
      return state == WallState.RUNNABLE ? CostKind.RUNNABLE : CostKind.WAITING;
    }
    boolean isKernel = state != null || functions.get(leaf).file().kind() == CodeKind.KERNEL;
    return isKernel ? CostKind.KERNEL : CostKind.PROGRAM;
  }
}
