"""Design to code: layers become one tree of elements, which is printed as HTML, React or Vue."""
