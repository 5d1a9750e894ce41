package dev.footfall.recordings;

/** The formats that an {@link Inventory} can be written in. More may be added. */
public enum InventoryFormat {
  /** Tables for people. */
  TEXT,
  /** One object, as {@code footfall info --json} gives it. */
  JSON
}
