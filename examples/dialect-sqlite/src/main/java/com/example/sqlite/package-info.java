/** A dialect that reads SQLite, written against Ladle's public API alone. */
@NullMarked
package com.example.sqlite;

import org.jspecify.annotations.NullMarked;
