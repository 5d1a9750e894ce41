package dev.footfall.internal.image;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.ObjectCursor;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A code image that is read while it grows, for one thread that gets changes and questions in order
 * of time. No later question needs what a change hides, so that is forgotten at once. The changes
 * are those of {@link CodeImageBuilder}.
 */
public final class GrowingImage {
  private static final class Space {
    final Draft draft;
    long revision;

    Space(Draft draft, long revision) {
      this.draft = draft;
      this.revision = revision;
    }
  }

  private final IntObjectHashMap<Space> spaces = new IntObjectHashMap<>();
  private final IntObjectHashMap<List<AddressSpace>> views = new IntObjectHashMap<>();
  private final CodeImage image = new CodeImage(views, List.of());
  private long revisions;

  /** It follows every change. A span of it holds until the process's {@link #revision} changes. */
  public CodeImage image() {
    return image;
  }

  /**
   * Changes whenever a process loses a mapping that it had, and never comes back. A mapping that
   * only fills a gap leaves it as it is.
   */
  public long revision(int pid) {
    Space space = spaces.get(pid);
    return space == null ? 0 : space.revision;
  }

  public void map(int pid, long time, Mapping mapping) {
    changing(pid, time, mapping).map(time, mapping);
  }

  public void keepProgramText(int pid, long time, Mapping memory) {
    changing(pid, time, memory).keepProgramText(time, memory);
  }

  public void load(int pid, long time, Mapping code) {
    changing(pid, time, code).generated.add(time, code);
  }

  public void fork(int parentPid, int pid) {
    Space parent = spaces.get(parentPid);
    begin(pid, parent == null ? new Draft(CodeImage.ALWAYS, null) : parent.draft);
  }

  public void exec(int pid) {
    begin(pid, Draft.afterExec(CodeImage.ALWAYS));
  }

  /** For a process that will not be asked about again. */
  public void forget(int pid) {
    spaces.remove(pid);
    views.remove(pid);
  }

  /** Forgets what a process has had since before a time, and was found to have unmapped by then. */
  public void forgetUnmapped(int pid, long time, Predicate<Span> isUnmapped) {
    Space space = spaces.get(pid);
    Predicate<Piece> gone =
        piece ->
            piece.from() < time
                && isUnmapped.test(
                    new Span(piece.mapping(), piece.start(), piece.end(), piece.from(), time));
    if (space != null) {
      boolean changed = space.draft.mapped.visible().removeIf(gone);
      if (space.draft.generated.visible().removeIf(gone) || changed) {
        space.revision = ++revisions;
      }
    }
  }

  public int[] pids() {
    return spaces.keys().toArray();
  }

  /** Shows the object of each mapping that some process has now. */
  public void forEachObject(Consumer<CodeObject> action) {
    for (ObjectCursor<Space> space : spaces.values()) {
      space.value.draft.mapped.visible().forEach(piece -> action.accept(piece.mapping().object()));
      space
          .value
          .draft
          .generated
          .visible()
          .forEach(piece -> action.accept(piece.mapping().object()));
    }
  }

  private Draft changing(int pid, long time, Mapping mapping) {
    Space space = spaces.get(pid);
    if (space == null) {
      space = begin(pid, new Draft(CodeImage.ALWAYS, null));
    }
    Span before = image.resolve(pid, time, mapping.start());
    if (before.mapping() != null || Long.compareUnsigned(before.end(), mapping.end()) < 0) {
      space.revision = ++revisions;
    }
    return space.draft;
  }

  private Space begin(int pid, Draft like) {
    Space space = new Space(new Draft(like), ++revisions);
    spaces.put(pid, space);
    views.put(pid, List.of(space.draft.present()));
    return space;
  }
}
