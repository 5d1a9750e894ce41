package dev.footfall.internal.image;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects what happened to address spaces, in any order. Changes with the same time apply in the
 * order they were given.
 *
 * <p>There is no call for exit: a process is still sampled while it dies, and its id comes back
 * only through a fork or an exec, which start afresh.
 */
public final class CodeImageBuilder {
  /** A lookup goes through each ancestor that a process has had since the last exec. */
  private static final int MOST_ANCESTORS = 1024;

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

  public CodeImage build() {
    changes.sort(Comparator.comparingLong(Change::time));
    Replay replay = new Replay();
    for (Change change : changes) {
      if (change instanceof Placement placement) {
        replay.place(placement);
      } else if (change instanceof Fork fork) {
        replay.begin(fork.pid(), fork.time(), replay.current.get(fork.parentPid()));
      } else if (change instanceof Exec exec) {
        replay.begin(exec.pid(), exec.time(), null).awaitsProgram = true;
      }
    }
    return replay.finish();
  }

  private CodeImageBuilder add(Change change) {
    changes.add(change);
    return this;
  }

  /** An address space in the making. */
  private static final class Draft {
    final int pid;
    final long from;
    final @Nullable Draft parent;
    final int ancestors;
    final LayerBuilder mapped = new LayerBuilder();
    final LayerBuilder generated = new LayerBuilder();
    @Nullable AddressSpace built;

    /** The first code that is mapped after an exec is the program's. */
    boolean awaitsProgram;

    @Nullable Mapping program;

    Draft(int pid, long from, @Nullable Draft parent) {
      this.pid = pid;
      this.from = from;
      this.parent = parent == null || parent.ancestors == MOST_ANCESTORS ? null : parent;
      ancestors = this.parent == null ? 0 : this.parent.ancestors + 1;
      program = parent == null ? null : parent.program;
    }
  }

  private static final class Replay {
    final IntObjectHashMap<Draft> current = new IntObjectHashMap<>();
    final Map<Integer, LayerBuilder> undated = new HashMap<>();
    final List<Draft> drafts = new ArrayList<>();
    final List<Mapping> mappings = new ArrayList<>();

    Draft begin(int pid, long time, @Nullable Draft parent) {
      Draft draft = new Draft(pid, time, parent);
      current.put(pid, draft);
      drafts.add(draft);
      return draft;
    }

    void place(Placement placement) {
      Draft draft = current.get(placement.pid());
      if (draft == null) {
        draft = begin(placement.pid(), CodeImage.ALWAYS, null);
      }
      long time = placement.time();
      Mapping mapping = placement.mapping();
      switch (placement.kind()) {
        case MAP -> {
          mappings.add(mapping);
          draft.mapped.add(time, mapping);
          if (draft.awaitsProgram
              && mapping.executable()
              && mapping.object() instanceof MappedFile) {
            draft.awaitsProgram = false;
            draft.program = mapping;
          }
          if (mapping.executable() && !(mapping.object() instanceof AnonymousMemory)) {
            draft.generated.hide(
                time, mapping.start(), mapping.end(), code -> isText(mapping, code));
          }
        }
        case KEEP_PROGRAM_TEXT -> {
          Mapping text = draft.program == null ? null : draft.program.within(mapping);
          if (text != null) {
            draft.mapped.add(time, text);
          }
        }
        case LOAD -> {
          mappings.add(mapping);
          draft.generated.add(time, mapping);
        }
        case LOAD_UNDATED -> {
          mappings.add(mapping);
          undated.computeIfAbsent(draft.pid, _ -> new LayerBuilder()).add(time, mapping);
        }
        case UNLOAD ->
            draft.generated.hide(
                time,
                mapping.start(),
                mapping.end(),
                seen -> seen.object().equals(mapping.object()));
      }
    }

    /** Whether {@code mapping} has a binary's text where it meets {@code code}. */
    private static boolean isText(Mapping mapping, Mapping code) {
      boolean codeIsFirst = Long.compareUnsigned(code.start(), mapping.start()) < 0;
      return !mapping.mayHoldGeneratedCodeAt(codeIsFirst ? mapping.start() : code.start());
    }

    CodeImage finish() {
      IntObjectHashMap<List<AddressSpace>> spacesByPid = new IntObjectHashMap<>();
      Layer none = new LayerBuilder().build();
      Map<Integer, Layer> undatedByPid = new HashMap<>();
      undated.forEach((pid, layer) -> undatedByPid.put(pid, layer.build()));
      for (Draft draft : drafts) { // a parent comes before its children
        AddressSpace parent = draft.parent == null ? null : draft.parent.built;
        draft.built =
            new AddressSpace(
                draft.from,
                parent,
                draft.mapped.build(),
                draft.generated.build(),
                undatedByPid.getOrDefault(draft.pid, none));
        if (!spacesByPid.containsKey(draft.pid)) {
          spacesByPid.put(draft.pid, new ArrayList<>());
        }
        spacesByPid.get(draft.pid).add(draft.built);
      }
      return new CodeImage(spacesByPid, List.copyOf(mappings));
    }
  }
}
