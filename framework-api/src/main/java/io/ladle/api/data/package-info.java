/**
 * Types, schemas and the reused column batches in which rows travel, with each type's text form.
 * Nothing here knows a database or a file.
 */
@NullMarked
package io.ladle.api.data;

import org.jspecify.annotations.NullMarked;
