package dev.footfall.internal.dwarf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.bytes.Allowance;
import dev.footfall.internal.bytes.Cursor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Shares equal abbreviations among tables, as each unit defines much the same. Thread-safe. */
final class AbbreviationPool {
  /** Units share a whole table or nothing, so each byte is read once. */
  private static final int MOST_OVERLAP = 4;

  private final Encoding encoding;
  private final Allowance allowance;
  private final Map<String, Abbreviation> byDefinition = new ConcurrentHashMap<>();

  AbbreviationPool(Encoding encoding, long sectionSize) {
    allowance = new Allowance(sectionSize, MOST_OVERLAP);
    this.encoding = encoding;
  }

  /** Reads the definition that follows an abbreviation's code. */
  Abbreviation read(Cursor in) {
    long start = in.position();
    Abbreviation.skipDefinition(in);
    if (!allowance.spend(in.position() - start)) {
      throw in.malformed("abbreviation tables overlap many times over");
    }
    String definition = new String(in.bytes().toArray(start, in.position() - start), ISO_8859_1);
    Abbreviation abbreviation = byDefinition.get(definition);
    if (abbreviation == null) {
      in.seek(start);
      abbreviation = new Abbreviation(in, encoding);
      byDefinition.put(definition, abbreviation);
    }
    return abbreviation;
  }
}
