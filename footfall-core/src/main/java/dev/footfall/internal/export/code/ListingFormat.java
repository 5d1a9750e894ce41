package dev.footfall.internal.export.code;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.code.FunctionRow;
import dev.footfall.internal.model.code.Listing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The forms in which machine code and lists of functions are written. */
public enum ListingFormat {
  TEXT,
  JSON,
  DOT,
  HTML;

  /** The format that a file's extension stands for, else text. */
  public static ListingFormat forFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "json" -> JSON;
      case "dot", "gv" -> DOT;
      case "html", "htm" -> HTML;
      default -> TEXT;
    };
  }

  /**
   * Writes one function.
   *
   * @param withBytes whether text shows the bytes of instructions
   */
  public void write(Listing listing, boolean withBytes, Diagnostics diagnostics, OutputStream out)
      throws IOException {
    if (this == JSON) {
      ListingJson.write(listing, out);
    } else {
      writeAll(listing.function().name(), List.of(listing).iterator(), withBytes, diagnostics, out);
    }
  }

  /** Writes any number of functions; in JSON, as an array. */
  public void writeAll(
      String title,
      Iterator<Listing> listings,
      boolean withBytes,
      Diagnostics diagnostics,
      OutputStream out)
      throws IOException {
    switch (this) {
      case TEXT -> ListingText.write(listings, withBytes, out);
      case JSON -> ListingJson.writeAll(listings, out);
      case DOT -> ListingDot.write(listings, out);
      case HTML -> ListingHtml.write(title, listings, diagnostics, out);
    }
  }

  /** Writes a list of functions, which {@link #DOT} cannot. */
  public void writeList(String title, List<FunctionRow> rows, OutputStream out) throws IOException {
    switch (this) {
      case TEXT -> FunctionList.writeText(rows, out);
      case JSON -> FunctionList.writeJson(rows, out);
      case HTML -> FunctionList.writeHtml(title, rows, out);
      case DOT -> throw new IllegalArgumentException("a list is no graph");
    }
  }
}
