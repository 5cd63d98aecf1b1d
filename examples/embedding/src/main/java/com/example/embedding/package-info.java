/** Programs that use Ladle as a library. Each takes its password from {@code DB_PASSWORD}. */
package com.example.embedding;
