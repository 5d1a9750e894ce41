package dev.footfall.internal.runtime.named;

import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.perfdata.OwnRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.runtime.RecordedRuntime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table that {@link NamedFrames} wrote. As a code object, its offsets are frames' numbers. */
public final class RecordedFrames implements RecordedRuntime, CodeObject {
  private final TableId table;
  private final List<String> strings = new ArrayList<>();
  private final List<List<SourceFrame>> frames = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> whyUnnamed = new LinkedHashSet<>();
  private boolean isPresent;
  private @Nullable String damage;

  private RecordedFrames(TableId table) {
    this.table = table;
  }

  /** Null if the recording has no such table. What comes before any damage is kept. */
  public static @Nullable RecordedFrames of(
      PerfData recording, TableId table, Diagnostics diagnostics) {
    RecordedFrames read = new RecordedFrames(table);
    recording.forEachSideband(read::accept);
    read.notes.forEach(note -> diagnostics.note(recording.name() + ": " + note));
    if (read.damage != null) {
      diagnostics.damage(read.damage + "; some frames of " + table.path() + " are left unnamed");
    }
    return read.isPresent ? read : null;
  }

  private void accept(PerfRecord record) {
    if (damage != null || !FrameRecord.isOf(table, record)) {
      return;
    }
    isPresent = true;
    try {
      if (OwnRecord.versionOf(record) > FrameRecord.VERSION) {
        throw record.malformed(
            "frames are named in format "
                + OwnRecord.versionOf(record)
                + ", which needs a newer footfall");
      } else if (FrameRecord.entriesBefore(record) != strings.size() + frames.size()) {
        throw record.malformed("a part of the table of frames is missing before this");
      }
      for (Cursor in = OwnRecord.dataOf(record).cursor(0); in.hasRemaining(); ) {
        readEntry(in);
      }
    } catch (MalformedException e) {
      damage = e.getMessage();
    }
  }

  private void readEntry(Cursor in) {
    int tag = in.u8();
    if (tag == FrameRecord.STRING) {
      strings.add(in.cString());
      return;
    } else if (tag == FrameRecord.NOTE) {
      notes.add(in.cString());
      return;
    }
    FrameKind kind = FrameKind.tagged(tag);
    if (kind == null && tag != FrameRecord.UNNAMED) {
      throw in.malformed("the table of frames has an entry of unknown kind " + tag);
    }
    String function = string(in.uleb128(), in);
    long file = in.uleb128();
    int line = Math.clamp(in.uleb128(), 0, Integer.MAX_VALUE);
    if (kind == null) {
      whyUnnamed.add(function);
      frames.add(List.of());
    } else {
      String source = file == FrameRecord.NO_STRING ? null : string(file, in);
      frames.add(List.of(kind.frame(function, source, line)));
    }
  }

  private String string(long number, Cursor in) {
    if (number < 1 || number > strings.size()) {
      throw in.malformed("a frame refers to string " + number + " of " + strings.size());
    }
    return strings.get((int) number - 1);
  }

  /** Every process sees the kernel's mappings, so one serves them all. */
  @Override
  public void addTo(CodeImageBuilder image) {
    Mapping all = Mapping.ofCode(table.start(), TableId.SIZE, this);
    image.map(CodeImage.KERNEL, CodeImage.ALWAYS, all);
  }

  @Override
  public String path() {
    return table.path();
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public @Nullable Extent symbolAt(long offset) {
    List<SourceFrame> found = frames(offset);
    return found.isEmpty() ? null : new Extent(found.getFirst().function(), offset, 1);
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    boolean isKnown = offset >= 0 && offset < frames.size();
    return isKnown ? frames.get((int) offset) : List.of();
  }

  @Override
  public String whyUnnamed() {
    return whyUnnamed.isEmpty()
        ? "the recording ends before their names"
        : String.join("; or ", whyUnnamed);
  }
}
