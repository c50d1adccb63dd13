"""What the frame checks share: generated buildings, an OpenSees reference and readers for the exports."""
