package dev.footfall.internal.image;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects what happened to address spaces, in any order. Changes with the same time apply in the
 * order they were given.
 *
 * <p>There is no call for exit: a process is still sampled while it dies, and its id comes back
 * only through a fork or an exec, which start afresh.
 */
public final class CodeImageBuilder {
  private enum Kind {
    MAP,
    KEEP_PROGRAM_TEXT,
    LOAD,
    LOAD_UNDATED,
    UNLOAD
  }

  private sealed interface Change {
    long time();
  }

  private record Placement(Kind kind, int pid, long time, Mapping mapping) implements Change {}

  private record Fork(int parentPid, int pid, long time) implements Change {}

  private record Exec(int pid, long time) implements Change {}

  private final List<Change> changes = new ArrayList<>();
  private TextPokes pokes = TextPokes.NONE;

  /** A mapping, which hides the bytes that it covers. Only a binary's text hides JIT code. */
  public CodeImageBuilder map(int pid, long time, Mapping mapping) {
    return add(new Placement(Kind.MAP, pid, time, mapping));
  }

  /**
   * Where {@code memory} has just taken the place of the main program's text, it is taken for a
   * copy of that text. A library can be unloaded and leave its address to a JIT; a program cannot.
   */
  public CodeImageBuilder keepProgramText(int pid, long time, Mapping memory) {
    return add(new Placement(Kind.KEEP_PROGRAM_TEXT, pid, time, memory));
  }

  /** Generated code appears. To move it, unload it and load the same object elsewhere. */
  public CodeImageBuilder load(int pid, long time, Mapping code) {
    return add(new Placement(Kind.LOAD, pid, time, code));
  }

  /**
   * Generated code that the process had at some time. It is taken to be there whenever no file and
   * no other code is, and hides the undated code that was given before it.
   */
  public CodeImageBuilder loadUndated(int pid, Mapping code) {
    return add(new Placement(Kind.LOAD_UNDATED, pid, CodeImage.ALWAYS, code));
  }

  /** What is still visible of an earlier {@link #load} goes. */
  public CodeImageBuilder unload(int pid, long time, Mapping code) {
    return add(new Placement(Kind.UNLOAD, pid, time, code));
  }

  /** Process {@code pid} starts as a copy of its parent. */
  public CodeImageBuilder fork(int parentPid, int pid, long time) {
    return add(new Fork(parentPid, pid, time));
  }

  /** Process {@code pid} goes on with nothing mapped. */
  public CodeImageBuilder exec(int pid, long time) {
    return add(new Exec(pid, time));
  }

  /** The kernel changes its own code in place. */
  public CodeImageBuilder poke(TextPokes all) {
    pokes = all;
    return this;
  }

  public CodeImage build() {
    changes.sort((a, b) -> Long.compare(a.time(), b.time()));
    Replay replay = new Replay();
    for (Change change : changes) {
      if (change instanceof Placement placement) {
        replay.place(placement);
      } else if (change instanceof Fork fork) {
        replay.begin(fork.pid(), new Draft(fork.time(), replay.current.get(fork.parentPid())));
      } else if (change instanceof Exec exec) {
        replay.begin(exec.pid(), Draft.afterExec(exec.time()));
      }
    }
    return replay.finish(pokes, moments());
  }

  private long[] moments() {
    long[] all = Arrays.copyOf(pokes.moments(), pokes.moments().length + changes.size());
    for (int i = 0; i < changes.size(); i++) {
      all[pokes.moments().length + i] = changes.get(i).time();
    }
    Arrays.sort(all);
    int count = 0;
    for (long moment : all) {
      if (count == 0 || moment != all[count - 1]) {
        all[count++] = moment;
      }
    }
    return Arrays.copyOf(all, count);
  }

  private CodeImageBuilder add(Change change) {
    changes.add(change);
    return this;
  }

  private static final class Replay {
    private record Owned(int pid, Draft draft) {}

    final IntObjectHashMap<Draft> current = new IntObjectHashMap<>();
    final Map<Integer, LayerBuilder> undated = new HashMap<>();
    final List<Owned> drafts = new ArrayList<>();
    final List<Mapping> mappings = new ArrayList<>();

    Draft begin(int pid, Draft draft) {
      current.put(pid, draft);
      drafts.add(new Owned(pid, draft));
      return draft;
    }

    void place(Placement placement) {
      Draft draft = current.get(placement.pid());
      if (draft == null) {
        draft = begin(placement.pid(), new Draft(CodeImage.ALWAYS, null));
      }
      long time = placement.time();
      Mapping mapping = placement.mapping();
      switch (placement.kind()) {
        case MAP -> {
          mappings.add(mapping);
          draft.map(time, mapping);
        }
        case KEEP_PROGRAM_TEXT -> draft.keepProgramText(time, mapping);
        case LOAD -> {
          mappings.add(mapping);
          draft.generated.add(time, mapping);
        }
        case LOAD_UNDATED -> {
          mappings.add(mapping);
          undated.computeIfAbsent(placement.pid(), _ -> new LayerBuilder()).add(time, mapping);
        }
        case UNLOAD -> draft.unload(time, mapping);
      }
    }

    CodeImage finish(TextPokes pokes, long[] moments) {
      IntObjectHashMap<List<AddressSpace>> spacesByPid = new IntObjectHashMap<>();
      Layer none = new LayerBuilder().build();
      Map<Integer, Layer> undatedByPid = new HashMap<>();
      undated.forEach((pid, layer) -> undatedByPid.put(pid, layer.build()));
      for (Owned owned : drafts) { // a parent comes before its children
        if (!spacesByPid.containsKey(owned.pid)) {
          spacesByPid.put(owned.pid, new ArrayList<>());
        }
        spacesByPid
            .get(owned.pid)
            .add(owned.draft.build(undatedByPid.getOrDefault(owned.pid, none)));
      }
      return new CodeImage(spacesByPid, List.copyOf(mappings), pokes, moments);
    }
  }
}
