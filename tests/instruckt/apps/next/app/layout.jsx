import "./shop.css";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <head>
        <script src="/api/annotations/widget.js" />
      </head>
      <body>{children}</body>
    </html>
  );
}
