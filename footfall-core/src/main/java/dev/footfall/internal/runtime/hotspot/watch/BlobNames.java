package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.CopiedBlob;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.ScopeTable;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.journal.Outline;
import dev.footfall.internal.runtime.hotspot.watch.KeptBlob.Piece;
import dev.footfall.internal.runtime.hotspot.watch.Placements.Placed;
import java.util.Arrays;
import java.util.List;

/** Writes the frames at the sampled addresses of blobs, and the machine code of the hot ones. */
final class BlobNames {
  /**
   * Code is hot from when it has one in this many of the file's samples. A report lists no function
   * with less, and one that ends up with that share has had it at its last sample.
   */
  private static final int SAMPLES_PER_HIT = 500;

  /** The first samples of a file would otherwise make all that they hit hot. */
  private static final int FEWEST_HITS = 5;

  private static final int PROLOGUE = 0;

  private final int pid;
  private final HotSpot jvm;
  private final JournalWriter journal;
  private final Round round;

  BlobNames(int pid, HotSpot jvm, JournalWriter journal, Round round) {
    this.pid = pid;
    this.jvm = jvm;
    this.journal = journal;
    this.round = round;
  }

  /** {@code hit} says that a sample was taken at the address, and not in a call from it. */
  void keep(Placed<KeptBlob> placed, CopiedBlob copy, long address, boolean hit) {
    KeptBlob kept = placed.value;
    int offset = (int) (address - placed.start);
    Piece piece = pieceAt(placed, copy.forUnwinding(), offset);
    piece.hits += hit ? 1 : 0;
    if (piece.hasCode || kept.freed) {
      return;
    }
    try {
      Compilation compilation = kept.blob.compilation();
      if (compilation != null) {
        writePlace(piece, copy, compilation, offset);
      }
      if (hit && isHot(piece.hits) && !round.exited) {
        journal.code(pid, placed.from, compilation != null ? jvm.decode(copy) : cut(copy, piece));
        piece.hasCode = true;
      }
    } catch (StaleException freed) {
      kept.freed = true; // Its frames still have the name of its outline.
    }
  }

  /** Whether it is hot, or could soon be, so that its count is worth remembering. */
  boolean isWarm(KeptBlob kept) {
    return kept.file == journal.file() && isHot(2 * kept.hits());
  }

  private boolean isHot(int hits) {
    return hits >= FEWEST_HITS && (long) hits * SAMPLES_PER_HIT >= round.samplesInFile;
  }

  private Piece pieceAt(Placed<KeptBlob> placed, BlobCode code, int offset) {
    KeptBlob kept = placed.value;
    if (kept.file != journal.file()) {
      kept.file = journal.file();
      kept.pieces.clear();
    }
    for (int i = 0; i < kept.pieces.size(); i++) {
      Piece piece = kept.pieces.get(i);
      if (offset >= piece.offset && offset < piece.offset + piece.size) {
        return piece;
      }
    }
    Piece piece = newPiece(code, offset);
    Compilation compilation = kept.blob.compilation();
    SourceFrame function =
        new SourceFrame(
            piece.name, compilation == null ? null : compilation.method().file(), 0, false);
    Outline.Kind kind =
        code.scopes().hasOnlySafepoints()
            ? Outline.Kind.COARSE_MACHINE_CODE
            : Outline.Kind.MACHINE_CODE;
    piece.outline =
        journal.outline(pid, placed.from, placed.start + piece.offset, piece.size, kind, function);
    kept.pieces.add(piece);
    return piece;
  }

  private static Piece newPiece(BlobCode code, int offset) {
    Blob blob = code.blob();
    if (code.isInterpreter() || code.routines().isEmpty()) {
      return new Piece(blob.name(), 0, blob.size());
    }
    Extent routine = code.routineAt(offset);
    // Between routines, a wider piece would hide their names.
    return routine == null
        ? new Piece(blob.name(), offset, 1)
        : new Piece(routine.name(), (int) routine.offset(), (int) routine.size());
  }

  /** Gives the same frames as {@link BlobCode#frames}. */
  private void writePlace(Piece piece, CopiedBlob copy, Compilation compilation, int offset) {
    ScopeTable table = copy.forUnwinding().scopes();
    int bodyStart = Math.max(0, compilation.landmarks().frameComplete());
    int place = offset < bodyStart ? PROLOGUE : 1 + table.indexCovering(offset);
    if (place > table.size() || piece.writtenPlaces.get(place)) {
      return;
    }
    piece.writtenPlaces.set(place);
    if (place == PROLOGUE) {
      SourceFrame entry = compilation.method().frameAt(compilation.osrBci(), false);
      journal.place(piece.outline, 0, bodyStart, List.of(entry));
    } else {
      int index = place - 1;
      int start = Math.max(bodyStart, index == 0 ? 0 : table.end(index - 1));
      List<SourceFrame> frames = jvm.scopeAt(copy, index).frames();
      journal.place(piece.outline, start, table.end(index) - start, frames);
    }
  }

  /** One routine of the JVM's own code, as a blob by itself. */
  private static BlobCode cut(CopiedBlob copy, Piece piece) {
    BlobCode all = copy.forUnwinding();
    byte[] text = Arrays.copyOfRange(all.text().bytes(), piece.offset, piece.offset + piece.size);
    Blob blob = new Blob(piece.name, all.blob().start() + piece.offset, piece.size, 0, null);
    return new BlobCode(
        blob, new BlobCode.Text(text, all.text().torn()), ScopeTable.EMPTY, List.of(), List.of());
  }
}
