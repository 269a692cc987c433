import Desk from "../src/Desk.jsx";

export default function Home() {
  return (
    <>
      <Desk />
      <footer>Drawn on the server</footer>
    </>
  );
}
